package dev.tidemark.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static final Pattern ABSOLUTE = Pattern.compile("[a-z]+:.*");

    @Test
    void everyRelativeLinkAndAnchorResolves() throws IOException {
        assertThat(brokenLinks(Release.ROOT)).as("in the checkout").isEmpty();
        assertThat(brokenLinks(Release.installation())).as("in the archive").isEmpty();
    }

    @Test
    void aMissingFileOrHeadingIsFound(@TempDir Path root) throws IOException {
        Files.writeString(Files.createDirectory(root.resolve("docs")).resolve("a.md"), """
                # A record's `--id`
                ## Twice
                ## Twice
                [here](#twice-1), [up](../README.md), [not here](#twice-2)
                """);
        Files.writeString(root.resolve("README.md"), """
                [good](docs/a.md#a-records---id), [folder](docs), [outside](https://example.invalid), `[code](x)`

                | [no file](docs/b.md) | [no heading](docs/a.md#thrice) | ![no picture](a.png) |
                """);

        assertThat(brokenLinks(root))
                .containsExactly(
                        "README.md: docs/b.md", "README.md: docs/a.md#thrice", "README.md: a.png", "a.md: #twice-2");
    }

    private static List<String> brokenLinks(Path root) throws IOException {
        List<Path> pages = Stream.concat(Release.list(root).stream(), Release.tree(root.resolve("docs")).stream())
                .filter(file -> file.toString().endsWith(".md"))
                .toList();
        assertThat(pages).hasSizeGreaterThan(1);
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            for (String link : Page.read(page).links) {
                if (!ABSOLUTE.matcher(link).matches() && !resolves(page, link)) {
                    broken.add(page.getFileName() + ": " + link);
                }
            }
        }
        return broken;
    }

    private static boolean resolves(Path page, String link) throws IOException {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        return Files.exists(target)
                && (parts.length == 1 || Page.read(target).anchors.contains(parts[1]));
    }

    /** A page's links, and its anchors as GitHub derives them from the headings. */
    private static final class Page extends AbstractVisitor {
        final List<String> links = new ArrayList<>();
        final List<String> anchors = new ArrayList<>();
        private final Map<String, Integer> uses = new HashMap<>();

        static Page read(Path file) throws IOException {
            Page page = new Page();
            Parser.builder().build().parse(Files.readString(file)).accept(page);
            return page;
        }

        @Override
        public void visit(Link link) {
            links.add(link.getDestination());
            visitChildren(link);
        }

        @Override
        public void visit(Image image) {
            links.add(image.getDestination());
        }

        @Override
        public void visit(Heading heading) {
            String anchor = TextContentRenderer.builder()
                    .build()
                    .render(heading)
                    .strip()
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                    .replace(' ', '-');
            int earlier = uses.merge(anchor, 1, Integer::sum) - 1;
            anchors.add(earlier == 0 ? anchor : anchor + "-" + earlier);
            visitChildren(heading);
        }
    }
}
