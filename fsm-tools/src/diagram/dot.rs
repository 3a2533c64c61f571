//! A picture as a Graphviz graph.

use std::fmt::{self, Display, Formatter};

use super::picture::{Arrow, Id, Look, Picture};
use super::wrap::wrap;

/// Without `newrank`, Graphviz ranks each cluster alone, and fails on some arrows between them.
const DEFAULTS: &str = r##"    graph [compound=true, newrank=true, fontname="Helvetica", fontsize=12, labeljust=l, nodesep=0.4, pad=0.2]
    node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=12, margin="0.15,0.08", height=0.4, color="#4a6fa5", fillcolor="#e3edfb"]
    edge [fontname="Helvetica", fontsize=10, arrowsize=0.7, color="#52606d", fontcolor="#323f4b"]"##;
const FADED: &str = r##"color="#b8b8b8", fontcolor="#8c8c8c""##;

/// Graphviz puts neighbours at most 65,535 points apart, which is over 4,000 lines.
const MOST_LINES: usize = 1000;

pub(super) struct Dot<'a>(pub(super) &'a Picture);

impl Display for Dot<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "digraph {{\n{DEFAULTS}")?;
        if self.0.left_to_right {
            writeln!(f, "    rankdir=LR")?;
        }
        if self.0.nodes[self.0.root].parallel {
            self.state(self.0.root, 1, f)?;
        } else {
            self.inside(self.0.root, 1, f)?;
        }
        for arrow in &self.0.arrows {
            self.arrow(arrow, f)?;
        }
        writeln!(f, "}}")
    }
}

impl Dot<'_> {
    fn state(&self, id: Id, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
        let (node, pad) = (&self.0.nodes[id], "    ".repeat(depth));
        let label = escape(&lines(&node.label).join("\n"));
        let dashed = if self.0.is_layer(id) { ",dashed" } else { "" };
        if node.children.is_empty() {
            write!(f, "{pad}s{id} [label=\"{label}\"")?;
            if !dashed.is_empty() {
                write!(f, ", style=\"rounded,filled{dashed}\"")?;
            }
            match node.look {
                Look::Plain | Look::HighlightedParent => {}
                Look::Highlighted => {
                    write!(f, r##", color="#b07d00", fillcolor="#ffd866", penwidth=2"##)?;
                }
                Look::Missed => write!(f, r##", {FADED}, fillcolor="#f5f5f5""##)?,
                Look::Sign => {
                    write!(f, r#", style="rounded,dotted", fontname="Helvetica-Oblique""#)?;
                }
            }
            return writeln!(f, "]");
        }
        // A cluster inherits from the one around it, so each states all its colours.
        let colours = match node.look {
            Look::HighlightedParent => r##"color="#b07d00", fontcolor=black, fillcolor="#fff8e1""##,
            Look::Missed => &format!(r##"{FADED}, fillcolor="#fafafa""##),
            _ => r##"color="#4a6fa5", fontcolor=black, fillcolor="#f8fafd""##,
        };
        writeln!(f, "{pad}subgraph cluster_s{id} {{")?;
        writeln!(
            f,
            "{pad}    graph [label=\"{label}\", style=\"rounded,filled{dashed}\", margin=14, {colours}]"
        )?;
        self.inside(id, depth + 1, f)?;
        writeln!(f, "{pad}}}")
    }

    fn inside(&self, id: Id, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
        let (node, pad) = (&self.0.nodes[id], "    ".repeat(depth));
        if node.initial.is_some() {
            writeln!(
                f,
                "{pad}start{id} [shape=point, width=0.12, height=0.12, color=black, fillcolor=black]"
            )?;
        }
        for &child in &node.children {
            self.state(child, depth, f)?;
        }
        if let Some(initial) = node.initial {
            let (head, clip) = (self.entrance(initial), self.clip("lhead", initial));
            writeln!(f, "{pad}start{id} -> {head} [weight=4{clip}]")?;
        }
        Ok(())
    }

    fn arrow(&self, arrow: &Arrow, f: &mut Formatter<'_>) -> fmt::Result {
        // An arrow that answers another is laid out like it and points back, so they run side by side.
        let is_answer = arrow.from > arrow.to && self.0.has_arrow(arrow.to, arrow.from);
        let (from, to) = if is_answer { (arrow.to, arrow.from) } else { (arrow.from, arrow.to) };
        let (tail, head) = (self.exit(from), self.entrance(to));
        let clips = self.clip("ltail", from) + &self.clip("lhead", to);
        // The spaces keep a label off its line.
        let label = escape(&lines(&arrow.label).join(" \n "));
        write!(f, "    {tail} -> {head} [label=\" {label} \"{clips}")?;
        if !clips.is_empty() {
            // Leaves room for the label between the borders.
            write!(f, ", minlen=2")?;
        }
        if is_answer {
            write!(f, ", dir=back")?;
        }
        if arrow.in_code {
            write!(f, ", style=dashed")?;
        }
        if arrow.missed {
            write!(f, ", {FADED}")?;
        }
        writeln!(f, "]")
    }

    /// An edge cannot end at a cluster. It aims at a node inside, and is clipped at the border.
    fn clip(&self, attribute: &str, id: Id) -> String {
        let is_leaf = self.0.nodes[id].children.is_empty();
        if is_leaf { String::new() } else { format!(", {attribute}=cluster_s{id}") }
    }

    /// The node that an arrow to `id` aims at: one near its top.
    fn entrance(&self, id: Id) -> String {
        let node = &self.0.nodes[id];
        match node.children.first() {
            None => format!("s{id}"),
            Some(&layer) if node.parallel => self.entrance(layer),
            Some(_) => format!("start{id}"),
        }
    }

    /// The node that an arrow from `id` starts at: its last leaf, which tends to be near the bottom.
    fn exit(&self, id: Id) -> String {
        let mut children = self.0.nodes[id].children.iter();
        let last = children.rfind(|&&child| self.0.nodes[child].look != Look::Sign);
        last.map_or_else(|| format!("s{id}"), |&child| self.exit(child))
    }
}

/// The lines of a label: wrapped, and without the middle ones if there are too many.
fn lines(label: &str) -> Vec<&str> {
    let mut lines = wrap(label);
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES / 2..lines.len() - MOST_LINES / 2, ["…"]);
    }
    lines
}

/// Graphviz expands backslash sequences and HTML entities in a label.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n")
}
