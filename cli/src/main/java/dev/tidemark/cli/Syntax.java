package dev.tidemark.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * The operands and flags of one command, in the order of its help. Picocli parses them. They are declared by calls,
 * since reading annotations would take a quarter of a short run.
 */
final class Syntax {
    private record Binding(ArgSpec argument, Consumer<ArgSpec> receiver) {}

    private final CommandSpec spec;
    private final List<Binding> bindings = new ArrayList<>();
    private final List<Consumer<Flags>> setters = new ArrayList<>();

    Syntax(String name, BaseCommand command) {
        spec = CommandSpec.wrapWithoutInspection(command).name(name);
        spec.usageMessage()
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .width(100)
                .optionListHeading("%n")
                .parameterListHeading("%n")
                .footerHeading("%nExamples:%n");
    }

    CommandSpec spec() {
        return spec;
    }

    void describe(String description, String... examples) {
        spec.usageMessage().description(description).footer(examples);
    }

    void operand(String label, String description, Consumer<String> receiver) {
        bind(addOperand(label, "1", description), String.class, receiver);
    }

    void optionalOperand(String label, String description, Consumer<String> receiver) {
        bind(addOperand(label, "0..1", description), String.class, receiver);
    }

    void operands(String label, String description, List<String> into) {
        PositionalParamSpec operands = PositionalParamSpec.builder()
                .paramLabel(label)
                .index("*")
                .arity("0..*")
                .description(description)
                .type(List.class)
                .auxiliaryTypes(String.class)
                .build();
        spec.addPositional(operands);
        bindings.add(new Binding(operands, given -> into.addAll(given.getValue())));
    }

    private ArgSpec addOperand(String label, String arity, String description) {
        PositionalParamSpec operand = PositionalParamSpec.builder()
                .paramLabel(label)
                .index(Integer.toString(spec.positionalParameters().size()))
                .arity(arity)
                .required(arity.equals("1"))
                .description(description)
                .type(String.class)
                .build();
        spec.addPositional(operand);
        return operand;
    }

    /** A flag that takes no value. */
    void toggle(String name, String description, Consumer<Boolean> receiver) {
        bind(add(OptionSpec.builder(name).description(description)), Boolean.class, receiver);
    }

    <T> void flag(String name, String label, Class<T> type, String description, Consumer<T> receiver) {
        bind(add(valued(name, label, type, description)), type, receiver);
    }

    /** The {@code --format} flag, whose values are those of an enum. */
    <T extends Enum<T>> void format(T usual, Consumer<T> receiver) {
        String description = "One of ${COMPLETION-CANDIDATES} (default: " + usual + ").";
        flag("--format", "FORMAT", usual.getDeclaringClass(), description, receiver);
    }

    <T> void requiredFlag(String name, String label, Class<T> type, String description, Consumer<T> receiver) {
        bind(add(valued(name, label, type, description).required(true)), type, receiver);
    }

    void repeatedFlag(String name, String label, String description, List<String> into) {
        OptionSpec option = add(valued(name, label, List.class, description).auxiliaryTypes(String.class));
        bindings.add(new Binding(option, given -> into.addAll(given.getValue())));
    }

    /** A flag whose values are {@code N=TEXT}. */
    void numberedFlag(String name, String label, String description, Map<Integer, String> into) {
        OptionSpec option =
                add(valued(name, label, Map.class, description).auxiliaryTypes(Integer.class, String.class));
        bindings.add(new Binding(option, given -> into.putAll(given.getValue())));
    }

    /** A flag that only gives a setting its value. */
    void setting(String name, String label, String key, String description) {
        setting(name, label, description, (flags, value) -> flags.set(key, name, value));
    }

    /** A flag that only changes settings, if it is given. */
    void setting(String name, String label, String description, BiConsumer<Flags, String> setter) {
        flag(name, label, String.class, description, value -> settings(flags -> setter.accept(flags, value)));
    }

    /** Adds a step that checks parsed values, and turns them into settings. */
    void settings(Consumer<Flags> setter) {
        setters.add(setter);
    }

    void help() {
        add(OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help."));
    }

    private static OptionSpec.Builder valued(String name, String label, Class<?> type, String description) {
        return OptionSpec.builder(name).paramLabel(label).type(type).description(description);
    }

    private OptionSpec add(OptionSpec.Builder builder) {
        OptionSpec option = builder.build();
        spec.addOption(option);
        return option;
    }

    private <T> void bind(ArgSpec argument, Class<T> type, Consumer<T> receiver) {
        bindings.add(new Binding(argument, given -> receiver.accept(type.cast(given.getValue()))));
    }

    /** Hands each value that was parsed to its receiver. */
    void deliver() {
        for (Binding binding : bindings) {
            if (!binding.argument.typedValues().isEmpty()) {
                binding.receiver.accept(binding.argument);
            }
        }
    }

    void addSettingsTo(Flags flags) {
        setters.forEach(setter -> setter.accept(flags));
    }

    /** Returns the names of the flags that have been declared so far. */
    List<String> declared() {
        return spec.options().stream().map(OptionSpec::longestName).toList();
    }

    List<String> given() {
        return spec.commandLine().getParseResult().matchedOptions().stream()
                .map(OptionSpec::longestName)
                .toList();
    }
}
