package dev.tidemark.release;

import java.util.ArrayList;
import java.util.List;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * A block of code in Markdown.
 *
 * @param info what follows the opening fence
 */
record Block(int line, String info, String text) {
    static List<Block> allIn(String markdown) {
        List<Block> blocks = new ArrayList<>();
        Parser.builder()
                .includeSourceSpans(IncludeSourceSpans.BLOCKS)
                .build()
                .parse(markdown)
                .accept(new AbstractVisitor() {
                    @Override
                    public void visit(FencedCodeBlock code) {
                        blocks.add(new Block(
                                code.getSourceSpans().get(0).getLineIndex() + 1, code.getInfo(), code.getLiteral()));
                    }

                    @Override
                    public void visit(IndentedCodeBlock code) {
                        blocks.add(new Block(
                                code.getSourceSpans().get(0).getLineIndex() + 1, "indented", code.getLiteral()));
                    }
                });
        return blocks;
    }

    String language() {
        return info.replaceFirst(" .*", "");
    }
}
