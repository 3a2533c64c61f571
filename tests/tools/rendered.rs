//! Our diagrams as the real Graphviz and Mermaid draw them. `.ci/diagrams` installs those and runs
//! these tests, which leave their pictures in `target/tmp/diagrams`.

use crate::diagram::{Fighter, Shapes, labelled_with};
use crate::machines::{Guard, brain, guard_coverage};
use fsm_core::{chart::Chart, prelude::*};
use fsm_tools::Diagram;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "end", "state", "note left of s1", "class s1 active", "default", "subgraph", "s0", "[*]", "--",
    "a --> b", "a -> b", "direction LR", "x <<fork>>", "[[choice]]", "a: b; c", "a:::b", "{ } }",
    "say \"hi\"", "it's", "back\\slash\\", "\\N \\n \\l", "%% no comment", "%%{init: {}}%%", "# one",
    "#35; &amp; &#35;", "<b>bold</b>", "<br>", "<img src=x>", "**bold** _it_ `code`", "~~gone~~",
    "[link](x)", "1. first", "1) first", "- item", "$$x^2$$", "fa:fa-car", "www.example.com",
    "style x fill:#f00;", "déjà vu", "e\u{301}", "待機", "🙂", "a|b", "two  spaces", "snake_case_name",
    "a long name that is wider than a label usually is, by far",
];

/// The labels that each renderer shows.
#[track_caller]
fn draw<E: FsmKey>(name: &str, diagram: &Diagram<'_, E>) -> BTreeMap<String, Vec<String>> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("diagrams");
    std::fs::create_dir_all(&folder).unwrap();
    let stem = folder.join(name);
    std::fs::write(stem.with_extension("mmd"), diagram.to_mermaid()).unwrap();
    std::fs::write(stem.with_extension("dot"), diagram.to_dot()).unwrap();

    let mut node = Command::new("node");
    node.arg(".ci/diagram-render/render.mjs").arg(stem).stderr(Stdio::inherit());
    let output = node.output().unwrap();
    assert!(output.status.success(), "{name} was not drawn");
    let shown: BTreeMap<String, Vec<String>> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(shown.len(), 3);
    shown
}

/// Asserts that each renderer shows exactly these labels, in any order.
#[track_caller]
fn assert_shows<E: FsmKey>(name: &str, diagram: &Diagram<'_, E>, labels: &[impl AsRef<str>]) {
    let mut faults = String::new();
    for (renderer, mut extra) in draw(name, diagram) {
        let mut missing = Vec::new();
        for label in labels.iter().map(AsRef::as_ref) {
            match extra.iter().position(|it| it == label) {
                Some(position) => _ = extra.swap_remove(position),
                None => missing.push(label),
            }
        }
        if !(missing.is_empty() && extra.is_empty()) {
            writeln!(faults, "{renderer} lacks {missing:?} and adds {extra:?}").unwrap();
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

/// The names and the labels of a chart, and then the rest.
fn labels_of<E: FsmKey>(chart: &Chart<E>, rest: &[&str]) -> Vec<String> {
    let names = chart.states().filter(|&it| chart.history(it).is_none()).map(|it| chart.name(it));
    let labels = chart.rules().map(|rule| rule.trigger.to_string());
    let texts = names.chain(rest.iter().copied()).map(String::from).chain(labels);
    texts.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
#[ignore = "needs Graphviz and Mermaid: run .ci/diagrams"]
fn awkward_text_stays_text() {
    let quote = |text: &str| serde_json::to_string(text).unwrap();
    for (file, nested) in [("awkward-leaves", false), ("awkward-parents", true)] {
        let mut text = "version = 1\n".to_owned();
        for (at, name) in AWKWARD.iter().enumerate() {
            let (name, next) = (quote(name), quote(AWKWARD[(at + 1) % AWKWARD.len()]));
            writeln!(text, "[[state]]\nname = {name}").unwrap();
            writeln!(text, "transitions = [{{ on = {{ says = {name} }}, to = {next} }}]").unwrap();
            if nested {
                writeln!(text, "[[state]]\nname = 'child {at}'\nparent = {name}").unwrap();
            }
        }
        let agent = brain("awkward.toml", &text).agent();
        assert_shows(file, &Diagram::new(agent.chart()), &labels_of(agent.chart(), &[]));
    }
}

#[test]
#[ignore = "needs Graphviz and Mermaid: run .ci/diagrams"]
fn line_breaks_show_as_escapes() {
    let text = r#"
        version = 1
        parallel = true

        [[state]]
        name = "ear"
        transitions = [{ on = { says = "one\nend" }, to = "ear" }]

        [[state]]
        name = "eye"
    "#;
    let agent = brain("two\nlines.toml", text).agent();
    let labels = [r"two\nlines", "ear", "eye", r#"on says("one\nend")"#];
    assert_shows("line-breaks", &Diagram::new(agent.chart()), &labels);
}

#[test]
#[ignore = "needs Graphviz and Mermaid: run .ci/diagrams"]
fn layers_and_highlights() {
    let mut fsm = FsmManager::<Fighter>::new();
    fsm.start(&mut ()).unwrap();
    let diagram = Diagram::new(fsm.chart()).highlight(fsm.active_states());
    let mut labels = labels_of(fsm.chart(), &["Alive (deep history)", "any state"]);
    // These two share an arrow.
    labels.retain(|label| label != "on \"halt\"" && label != "after 1s");
    labels.push("on \"halt\" after 1s".into());
    assert_shows("layers", &diagram, &labels);
}

#[test]
#[ignore = "needs Graphviz and Mermaid: run .ci/diagrams"]
fn arrows_between_a_parent_and_what_it_holds() {
    let chart = Chart::<Shapes>::new();
    let signs = ["Shapes", "any state", "any state", "enter again"];
    assert_shows("shapes", &Diagram::new(&chart), &labels_of(&chart, &signs));
}

#[test]
#[ignore = "needs Graphviz and Mermaid: run .ci/diagrams"]
fn counts() {
    let coverage = guard_coverage();
    let states =
        ["Duty (history) ×1", "Patrol ×3", "Chase ×2", "Stunned ×1", "Dead ×0", "any state"];
    let rules = ["when is_dead ×0", "on \"hit\" ×1", "on \"noise\" ×2", "after 2s ×0"];
    let labels = [&states[..], &rules, &["by on_update ×2"]].concat();
    assert_shows("counts", &Diagram::from_coverage(&coverage).highlight([Guard::Stunned]), &labels);
}

#[test]
#[ignore = "needs Graphviz and Mermaid: run .ci/diagrams"]
fn long_labels() {
    let squeezed = |text: &str| text.replace(' ', "");
    for (name, unit) in [("long-plain", "WWWWW"), ("long-awkward", "\\\"&待🙂")] {
        let chart = labelled_with(&unit.repeat(4000));
        for (renderer, shown) in draw(name, &Diagram::new(&chart)) {
            let labels = labels_of(&chart, &[]);
            assert_eq!(shown.len(), labels.len(), "{renderer}, {name}");
            for label in labels.iter().map(|it| squeezed(it)) {
                let shows_it = |shown: String| match shown.split_once('…') {
                    Some((start, end)) => {
                        renderer != "graphviz" && label.starts_with(start) && label.ends_with(end)
                    }
                    None => shown == label,
                };
                assert!(shown.iter().map(|it| squeezed(it)).any(shows_it), "{renderer}, {name}");
            }
        }
    }
}

/// The SVG that Graphviz draws, which must come with no warning.
#[track_caller]
fn lay_out<E: FsmKey>(name: &str, diagram: &Diagram<'_, E>) -> String {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("dot");
    std::fs::write(&file, diagram.to_dot()).unwrap();
    let output = Command::new("dot").arg("-Tsvg").arg(&file).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Graphviz and Mermaid: run .ci/diagrams"]
fn graphviz_lays_out_arrows_that_cross_between_nested_states() {
    let text = r#"
        version = 2
        state = [
            { name = "camp", transitions = [{ when = "flag", to = "swing" }] },
            { name = "fight", transitions = [{ when = "flag", to = "dead" }] },
            { name = "melee", parent = "fight", transitions = [{ when = "flag", to = "flee" }] },
            { name = "rest", parent = "camp" },
            { name = "swing", parent = "melee" },
            { name = "flee", transitions = [{ when = "flag", to = "heal" }, { after = "1s", to = "swing" }] },
            { name = "dead" },
            { name = "shoot", parent = "fight" },
            { name = "block", parent = "melee", transitions = [{ when = "flag", to = "rest" }] },
            { name = "heal", parent = "camp" },
        ]
    "#;
    let chart = brain("raider.toml", text).chart();
    for diagram in [Diagram::new(&chart), Diagram::new(&chart).left_to_right()] {
        let svg = lay_out("crossing", &diagram);
        for name in chart.states().map(|state| chart.name(state)) {
            assert!(svg.contains(&format!(">{name}</text>")), "{name} is not shown");
        }
    }
}

#[test]
#[ignore = "needs Graphviz and Mermaid: run .ci/diagrams"]
fn graphviz_lays_out_a_label_of_a_megabyte_in_either_direction() {
    let chart = labelled_with(&"W".repeat(1 << 20));
    for diagram in [Diagram::new(&chart), Diagram::new(&chart).left_to_right()] {
        assert_eq!(lay_out("megabyte", &diagram).matches('…').count(), 5);
    }
}
