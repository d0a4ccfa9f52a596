package dev.tidemark.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.text.JsonText;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/**
 * A connection URL as libpq reads it, put into the terms of the JDBC driver, whose own URLs have no user part and other
 * parameters. No error quotes a value: a password that lacks its percent-encoding can end up in any part.
 */
final class PostgresUrl {
    /**
     * One of libpq's parameters.
     *
     * @param property the driver's name for it, if the value can be passed on as it is
     * @param values a pattern of what it may be, or {@link #UNSUPPORTED}
     */
    private record Parameter(
            String name,
            @Nullable String variable,
            @Nullable String property,
            String values) {}

    private static final String TEXT = "[^\0]+";
    /** Passing over one of these would reach another server than psql does, or check less of it. */
    private static final String UNSUPPORTED = "";

    private static final List<Parameter> PARAMETERS = List.of(
            new Parameter("host", "PGHOST", null, TEXT),
            new Parameter("port", "PGPORT", null, TEXT),
            new Parameter("dbname", "PGDATABASE", null, TEXT),
            new Parameter("schema", null, null, TEXT),
            new Parameter("user", "PGUSER", "user", TEXT),
            new Parameter("password", "PGPASSWORD", "password", TEXT),
            new Parameter("passfile", "PGPASSFILE", null, TEXT),
            new Parameter("require_auth", "PGREQUIREAUTH", "requireAuth", "[!a-z0-9,-]+"),
            new Parameter("application_name", "PGAPPNAME", "ApplicationName", TEXT),
            new Parameter("options", "PGOPTIONS", "options", TEXT),
            new Parameter("connect_timeout", "PGCONNECT_TIMEOUT", "connectTimeout", "[0-9]{1,6}"),
            new Parameter("sslmode", "PGSSLMODE", "sslmode", "disable|allow|prefer|require|verify-ca|verify-full"),
            new Parameter("sslrootcert", "PGSSLROOTCERT", "sslrootcert", TEXT),
            new Parameter("sslcert", "PGSSLCERT", "sslcert", TEXT),
            new Parameter("sslkey", "PGSSLKEY", "sslkey", TEXT),
            new Parameter("sslpassword", null, "sslpassword", TEXT),
            new Parameter("sslnegotiation", "PGSSLNEGOTIATION", "sslNegotiation", "postgres|direct"),
            new Parameter("channel_binding", "PGCHANNELBINDING", "channelBinding", "disable|prefer|require"),
            new Parameter("gssencmode", "PGGSSENCMODE", "gssEncMode", "disable|prefer|require"),
            new Parameter("target_session_attrs", "PGTARGETSESSIONATTRS", null, "any|read-write|primary"),
            // Java speaks nothing below TLS 1.2.
            new Parameter("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", null, "TLSv1|TLSv1.1|TLSv1.2"),
            new Parameter("service", "PGSERVICE", null, UNSUPPORTED),
            new Parameter("hostaddr", "PGHOSTADDR", null, UNSUPPORTED),
            new Parameter("sslcrl", "PGSSLCRL", null, UNSUPPORTED),
            new Parameter("sslcrldir", "PGSSLCRLDIR", null, UNSUPPORTED));

    /** These tune what the store settles for itself, so a URL that is shared with other programs may have them. */
    private static final Pattern NO_EFFECT = Pattern.compile(
            "keepalives(_idle|_interval|_count)?|tcp_user_timeout|client_encoding|fallback_application_name");

    private static final Pattern URL = Pattern.compile("postgres(?:ql)?://"
            + "(?:(?<user>[^:/?]*)(?::(?<password>[^/]*))?@)?(?<servers>[^/?@]*)"
            + "(?:/(?<dbname>[^?@]*))?(?:\\?(?<query>.*))?");
    private static final Pattern SERVER = Pattern.compile("(?:\\[([^]]*)]|([^:]*))(?::(.*))?");
    private static final String FORM = "it must be postgresql://USER@HOST:PORT/DB, with any of :/?@%& within a part"
            + " percent-encoded, as in %40 for @";
    /** PostgreSQL silently cuts a longer name short, so two stores could become one. */
    private static final int LONGEST_NAME_BYTES = 63;

    private final Map<String, String> values;
    private final List<String> servers;

    private PostgresUrl(Map<String, String> values) {
        values.forEach(PostgresUrl::check);
        this.values = values;
        servers = servers(values.getOrDefault("host", ""), values.getOrDefault("port", ""));
        require(schema().getBytes(UTF_8).length <= LONGEST_NAME_BYTES, "a schema's name has at most 63 bytes");
        require(
                !trustsSystem() || sslMode().equals("verify-full"),
                "sslrootcert=system is safe only with sslmode=verify-full");
    }

    /** Returns the parameters that libpq's environment variables set, and its files in the home folder. */
    static Map<String, String> parametersIn(Map<String, String> environment) {
        Map<String, String> values = new HashMap<>();
        // Unlike Java, libpq goes by HOME, which sudo and containers set apart from the account's own folder.
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        values.put("passfile", home.resolve(".pgpass").toString());
        Path root = home.resolve(".postgresql").resolve("root.crt");
        if (Files.exists(root)) {
            values.put("sslrootcert", root.toString());
        }
        if (environment.getOrDefault("PGREQUIRESSL", "").startsWith("1")) {
            values.put("sslmode", "require");
        }
        for (Parameter parameter : PARAMETERS) {
            if (parameter.variable() != null) {
                put(values, parameter.name(), environment.get(parameter.variable()));
            }
        }
        return values;
    }

    /**
     * Reads a URL.
     *
     * @param defaults parameters for what the URL leaves out
     * @throws IllegalArgumentException if it is wrong, or asks for what the driver cannot do
     */
    static PostgresUrl parse(String text, Map<String, String> defaults) {
        Matcher url = URL.matcher(text);
        require(url.matches(), FORM);
        Map<String, String> values = new HashMap<>(defaults);
        for (String part : List.of("user", "password", "dbname")) {
            put(values, part, decode(url.group(part)));
        }
        List<String> hosts = new ArrayList<>();
        List<String> ports = new ArrayList<>();
        for (String each : url.group("servers").split(",", -1)) {
            Matcher server = SERVER.matcher(each);
            require(server.matches(), FORM);
            hosts.add(decode(server.group(server.group(1) == null ? 2 : 1)));
            ports.add(decode(server.group(3)));
        }
        put(values, "host", String.join(",", hosts));
        put(values, "port", String.join(",", ports));
        String query = url.group("query");
        for (String pair : query == null || query.isEmpty() ? new String[0] : query.split("&", 0)) {
            // libpq takes this one spelling from JDBC.
            String[] sides = (pair.equals("ssl=true") ? "sslmode=require" : pair).split("=", 2);
            require(sides.length == 2, FORM);
            put(values, decode(sides[0]), decode(sides[1]));
        }
        values.keySet().removeIf(NO_EFFECT.asMatchPredicate());
        values.putIfAbsent("user", System.getProperty("user.name"));
        values.putIfAbsent("dbname", values.get("user"));
        values.putIfAbsent("application_name", "tidemark");
        return new PostgresUrl(values);
    }

    private static void put(Map<String, String> values, String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            values.put(name, value);
        }
    }

    private static String decode(@Nullable String part) {
        try {
            return part == null ? "" : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesThePart) {
            throw new IllegalArgumentException(FORM);
        }
    }

    private static void check(String name, String value) {
        Parameter parameter = PARAMETERS.stream()
                .filter(known -> known.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("it has a parameter other than "
                        + String.join(
                                ", ",
                                PARAMETERS.stream()
                                        .filter(known -> !known.values().equals(UNSUPPORTED))
                                        .map(Parameter::name)
                                        .sorted()
                                        .toList())));
        String named = parameter.variable() == null ? name : name + " (or " + parameter.variable() + ")";
        require(!parameter.values().equals(UNSUPPORTED), named + " is not supported; leave it out");
        require(
                value.matches(parameter.values()),
                named + (parameter.values().equals(TEXT) ? " cannot hold NUL" : " must be " + parameter.values()));
    }

    private static List<String> servers(String hostList, String portList) {
        String[] hosts = hostList.split(",", -1);
        String[] ports = portList.split(",", -1);
        require(ports.length == 1 || ports.length == hosts.length, "it needs one port, or one for each host");
        List<String> servers = new ArrayList<>();
        for (int i = 0; i < hosts.length; i++) {
            String host = hosts[i].isEmpty() ? "localhost" : hosts[i];
            String given = ports[ports.length == 1 ? 0 : i];
            String port = given.isEmpty() ? "5432" : given;
            require(!host.startsWith("/"), "a Unix socket cannot be used; give a host, such as localhost");
            require(host.matches("[\\w.:%-]+") && port.matches("[0-9]{1,5}"), FORM);
            require(Integer.parseInt(port) >= 1 && Integer.parseInt(port) <= 65_535, "a port is from 1 to 65535");
            servers.add((host.contains(":") ? "[" + host + "]" : host) + ":" + port);
        }
        return servers;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    String schema() {
        return values.getOrDefault("schema", "");
    }

    int serverCount() {
        return servers.size();
    }

    String jdbcUrl() {
        return "jdbc:postgresql://" + String.join(",", servers) + "/"
                + URLEncoder.encode(values.getOrDefault("dbname", ""), UTF_8);
    }

    /** Reads the password file each time, so that a password can be renewed there. */
    Properties driverProperties() {
        Properties properties = new Properties();
        if (!values.containsKey("password") && values.containsKey("passfile")) {
            PasswordFile.find(
                            Path.of(values.get("passfile")),
                            servers,
                            values.getOrDefault("dbname", ""),
                            values.getOrDefault("user", ""))
                    .ifPresent(password -> properties.setProperty("password", password));
        }
        for (Parameter parameter : PARAMETERS) {
            if (parameter.property() != null && values.containsKey(parameter.name())) {
                properties.setProperty(parameter.property(), values.get(parameter.name()));
            }
        }
        properties.setProperty("sslmode", sslMode());
        if (trustsSystem()) {
            properties.setProperty("sslfactory", DefaultJavaSSLFactory.class.getName());
        }
        // A standby lags, so among several servers the primary is the one to use.
        String target = values.getOrDefault("target_session_attrs", servers.size() == 1 ? "any" : "primary");
        properties.setProperty("targetServerType", target.equals("any") ? "any" : "primary");
        return properties;
    }

    private boolean trustsSystem() {
        return "system".equals(values.get("sslrootcert"));
    }

    /** Given a root certificate, libpq checks the server against it even under {@code require}. The driver would not. */
    private String sslMode() {
        String mode = values.getOrDefault("sslmode", trustsSystem() ? "verify-full" : "prefer");
        return mode.equals("require") && values.containsKey("sslrootcert") ? "verify-ca" : mode;
    }

    /** Names the database for a message, without any secret. */
    @Override
    public String toString() {
        return JsonText.printable(values.get("user") + "@" + String.join(",", servers) + "/" + values.get("dbname"));
    }
}
