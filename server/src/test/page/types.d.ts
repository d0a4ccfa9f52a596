// The shapes that the page's modules share, and those of the server's answers.

type Content = Node | string | false | null | undefined | Content[];
type Attributes = Record<string, string | number | boolean | undefined | EventListener>;
type State = Record<string, string | number | undefined>;
type Address = { view: string; name: string; tab: string; state: Record<string, string> };
type View = (address: Address, signal: AbortSignal) => Promise<Content>;
type Tab = (entry: Entry, address: Address, signal: AbortSignal) => Promise<Content>;

type Witness = { source: string; line?: number; partition?: number; offset?: number; sender?: Record<string, string> };
type Note = {
  path: string;
  description?: string;
  owners?: string[];
  tags?: string[];
  etag?: string;
  inSchema?: boolean;
  author?: string;
  time?: string;
};
type Alert = {
  topic: string;
  to?: string;
  author?: string;
  incident: number;
  kind: string;
  severity: string;
  time: string;
  message: string;
  path?: string;
  producer?: string;
  since?: string;
  owners?: string[];
  witness?: Witness;
};
type Mute = { until: string; author: string; time: string };
type Incident = {
  topic: string;
  incident: number;
  state: string;
  mutedUntil?: string;
  backSince?: string;
  raised: Alert;
  cleared?: Alert;
  mutes: Mute[];
};
type IncidentStory = Incident & { earlier: Incident[]; versions?: Version[]; versionBefore?: number };
type Home = {
  asOf: string;
  total: number;
  breaking: number;
  muted: number;
  incidents: Incident[];
  topics: number;
  changed: Listed[];
  unreadable: number;
};

type Period = { from: string; to: string };
type PathPeriod = Period & { chances: number; kinds: Record<string, number> };
type Rate = {
  lastSeen: string;
  hourly?: number;
  usual?: number;
  hours: (Period & { records: number; usual?: number })[];
};
type SchemaUse = { id?: string; records: number; lastSeen: string };
type Producer = {
  producer?: string;
  records: number;
  lastSeen: string;
  hourly?: number;
  schemas?: SchemaUse[];
  holds?: { presence: number; kinds: Record<string, number> };
};
type LandedTable = {
  name: string;
  committed: string;
  newest?: string;
  lagMillis?: number;
  rows: number;
  rejected: number;
  rescued: Record<string, number>;
};
type Activity = {
  rate?: Rate;
  producers: Producer[];
  stopped: Record<string, string>;
  tables: LandedTable[];
  problems: string[];
};
type FieldActivity = { periods: PathPeriod[]; producers: Producer[]; versions: Version[]; incidents: Incident[] };

type Change = {
  kind: string;
  path: string;
  severity: string;
  from?: string;
  to?: string;
  detail?: string;
  witness?: Witness;
  records?: number;
  needed?: number;
};
type Arrival = { is: string; version: number; time: string; witness?: Witness; revertedIn?: number };
type Version = {
  version: number;
  time?: string;
  id?: number;
  changes: Change[];
  changesOmitted?: number;
  changesHidden?: boolean;
  author?: string;
  compatibility?: { backward: boolean; forward: boolean; hive: string };
};

type Named = { type: string; name: string; time?: string; location?: string; state?: string; problems?: string[] };
type Listed = Named &
  Partial<Note> & { version?: number; paths?: number; changes?: number; change?: Change; alerts: Alert[] };
type Catalog = { total: number; types: Record<string, number>; entries: Listed[] };
type Hit = Named & Note & { kind?: string };
type Entry = Named & {
  versions: number[];
  incidents: Incident[];
  activity?: Activity;
  derived?: string[];
  sources?: string[];
  mayWrite?: boolean;
  pending: Change[];
  notes?: Map<string, Note>;
  formats?: string[];
  schemaType?: string;
  level?: string;
  chains?: number[];
  // biome-ignore lint/suspicious/noExplicitAny: each caller names the type of its answer.
  get: (part: string, query: State) => Promise<any>;
};

type Row = {
  parent: number;
  step: string;
  label: string;
  type: string;
  typeName?: string;
  declared?: string;
  partition?: boolean;
  pinned?: boolean;
  required?: boolean;
  presence?: number;
  kinds: { kind: string; count: number; misfit?: boolean; odd?: boolean }[];
};
type Paths = { version: number; records?: number; rows: Row[] };
type Inferred = Paths & {
  rejected: number;
  rejections: { line: number; reason: string; detail: string }[];
  gaps: string[];
  onlyBytes?: number;
};
type PathNode = {
  row: Row;
  index: number;
  parent?: PathNode;
  children: PathNode[];
  depth: number;
  path: string;
  open: boolean;
  shown: boolean;
  change?: "added" | "removed" | "changed";
  before?: Row;
};

type Source = {
  version: number;
  id: number;
  schema: string;
  schemaType?: string;
  metadata?: object;
  ruleSet?: object;
  references?: { name: string; subject: string; version: number }[];
};
type StepVerdict = { from: number; to: number; status: string } & Record<
  "reasons" | "reasonsDown" | "lossesUp" | "lossesDown",
  string[]
>;

interface JSON {
  rawJSON(text: string): unknown;
}
