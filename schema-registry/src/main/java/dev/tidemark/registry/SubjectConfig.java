package dev.tidemark.registry;

import org.jspecify.annotations.Nullable;

/** How new versions are judged. A part that is null is not set here. */
public record SubjectConfig(
        @Nullable CompatibilityLevel level, @Nullable JsonRule jsonRule) {
    static final SubjectConfig UNSET = new SubjectConfig(null, null);

    /** Returns this, with what it does not set taken from another. */
    SubjectConfig over(SubjectConfig other) {
        return new SubjectConfig(level == null ? other.level : level, jsonRule == null ? other.jsonRule : jsonRule);
    }
}
