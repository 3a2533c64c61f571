//! The text of diagrams. The files in `expected` are those that `rendered` has drawn.

use crate::machines::{Flag, Guard, SECOND, brain, guard_coverage};
use fsm_brain::BrainKey;
use fsm_core::{chart::Chart, prelude::*, testing::FsmTest};
use fsm_tools::{Coverage, Diagram};

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = &'static str, state = (), on("pause" => Paused))]
pub enum Fighter {
    #[fsm(parallel, history = deep)]
    Alive,
    #[fsm(parent = Alive)]
    Legs,
    #[fsm(parent = Legs, on("go" => Walk))]
    Stand,
    #[fsm(parent = Legs, on("halt" => Stand), after(SECOND => Stand))]
    Walk,
    #[fsm(parent = Alive)]
    Arms,
    #[fsm(parent = Arms, initial, on("swing" => Swing))]
    Ready,
    #[fsm(parent = Arms, done = Ready, on("swing" => Swing))]
    Swing,
    #[fsm(on("resume" => Alive))]
    Paused,
}

/// Every arrow that cannot be drawn from border to border, in a machine that is itself parallel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(parallel, message = u8, state = (), on(1 => Second))]
pub enum Shapes {
    #[fsm(on(2 => First, 3 => Left))]
    Left,
    #[fsm(parent = Left, to(Second))]
    First,
    #[fsm(parent = Left, on(4 => Left, 5 => Right))]
    Second,
    Right,
}

#[track_caller]
fn assert_is<E: FsmKey>(name: &str, diagram: &Diagram<'_, E>) {
    for (extension, actual) in [("mmd", diagram.to_mermaid()), ("dot", diagram.to_dot())] {
        let path = format!("tests/tools/expected/{name}.{extension}");
        let expected = std::fs::read_to_string(&path).unwrap();
        assert!(actual.lines().eq(expected.lines()), "{path} differs from:\n{actual}");
    }
}

#[test]
fn layers_history_and_highlights() {
    let mut fsm = FsmManager::<Fighter>::new();
    fsm.start(&mut ()).unwrap();
    assert_is("layers", &Diagram::new(fsm.chart()).highlight(fsm.active_states()));
}

#[test]
fn arrows_between_a_parent_and_what_it_holds() {
    assert_is("shapes", &Diagram::new(&Chart::<Shapes>::new()));
}

#[test]
fn counts_and_transitions_made_by_code() {
    assert_is("counts", &Diagram::from_coverage(&guard_coverage()).highlight([Guard::Stunned]));
}

#[test]
fn a_transition_made_by_code_starts_at_whoever_asked() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(global = FnState::<Lamp>::new().message(|(), (), fsm| {
        fsm.set_current_state(Lamp::On);
        Handled::Yes
    }))]
    enum Lamp {
        #[fsm(state = Sequence::new().wait(SECOND))]
        Off,
        #[fsm(state = FnState::<Lamp>::new().enter(|(), fsm| fsm.set_current_state_after(Lamp::Off, SECOND)))]
        On,
    }
    let mut coverage = Coverage::new(&Chart::new());
    let mut test = FsmTest::new(FsmManager::<Lamp>::new().with_observer(&mut coverage), ());
    test.start().send(()).advance(SECOND).queue_state(Lamp::On).advance(SECOND);
    test.step(FsmManager::stop);

    let mermaid = Diagram::from_coverage(&coverage).to_mermaid();
    assert_eq!(
        mermaid.lines().map(str::trim).filter(|it| !it.starts_with("class")).collect::<Vec<_>>(),
        [
            "stateDiagram-v2",
            "state \"Off ×2\" as s0",
            "state \"On ×2\" as s1",
            "state \"any state\" as s3",
            "state \"stopped\" as s4",
            "[*] --> s0",
            "s0 --> s1 : queued ×1",
            "s1 --> s0 : by a timer ×1",
            "s1 --> s4 : from outside ×1",
            "s3 --> s1 : by on_message ×1",
        ]
    );
}

#[test]
fn the_names_in_a_brain_are_escaped() {
    let text = r#"
        version = 1
        initial = "end"

        [[state]]
        name = 'é "a" --> \N & <b>'

        [[state]]
        name = "end"
        transitions = [{ when = "flag", to = 'é "a" --> \N & <b>' }]
    "#;
    let agent = brain("odd.toml", text).agent();
    let diagram = Diagram::new(agent.chart()).left_to_right();
    assert_eq!(
        diagram.to_mermaid(),
        r#"stateDiagram-v2
    direction LR
    state "é #34;a#34; #45;#45;#62; #92;N #38; #60;b#62;" as s0
    state "end" as s1
    [*] --> s1
    s1 --> s0 : when flag
"#
    );
    assert!(diagram.to_dot().contains(r#"s0 [label="é \"a\" --> \\N &amp; <b>"]"#));
    assert!(diagram.to_dot().contains("rankdir=LR"));
}

/// Two leaves side by side, a parent, an arrow and a loop, all labelled with `text`.
pub fn labelled_with(text: &str) -> Chart<BrainKey<Flag>> {
    let [left, right, outer, word] = ["left ", "right ", "outer ", ""]
        .map(|start| serde_json::to_string(&format!("{start}{text}")).unwrap());
    let file = format!(
        "version = 1
        [[state]]
        name = 'start'
        transitions = [{{ when = 'flag', to = {left} }}, {{ after = '1s', to = {right} }}]
        [[state]]
        name = {left}
        transitions = [{{ on = {{ says = {word} }}, to = {left} }}]
        [[state]]
        name = {right}
        transitions = [{{ on = {{ says = {word} }}, to = 'inner' }}]
        [[state]]
        name = {outer}
        [[state]]
        name = 'inner'
        parent = {outer}"
    );
    brain("long.toml", &file).agent().chart().clone()
}

/// The lines of the label of the state `left`, as DOT spells them.
fn lines_in_dot(text: &str) -> Vec<String> {
    let dot = Diagram::new(&labelled_with(text)).to_dot();
    let label = dot.lines().find_map(|line| line.strip_prefix("    s1 [label=\"")).unwrap();
    label.strip_suffix("\"]").unwrap().split("\\n").map(String::from).collect()
}

#[test]
fn dot_wraps_a_long_label_between_characters_and_their_escapes() {
    // Five characters, so that with the shifts each of them meets the end of a line.
    for shift in 0..5 {
        let text = "x".repeat(shift) + &"\\\"&待🙂".repeat(4000);
        let lines = lines_in_dot(&text).into_iter().map(|line| {
            let line: String = serde_json::from_str(&format!("\"{line}\"")).unwrap();
            line.replace("&amp;", "&")
        });
        let lines: Vec<_> = lines.collect();
        assert_eq!(lines.iter().map(|line| line.chars().count()).max(), Some(200));
        assert_eq!(lines.concat(), format!("left {text}"));
    }
}

#[test]
fn dot_wraps_after_a_space_where_there_is_one() {
    let lines = lines_in_dot(&"twelve ".repeat(100));
    assert!(lines.len() == 4 && lines.iter().all(|it| it.ends_with("twelve ")), "{lines:?}");
}

#[test]
fn dot_leaves_out_the_middle_of_a_label_too_tall_to_lay_out() {
    let lines = lines_in_dot(&("W".repeat(300_000) + "end"));
    assert_eq!((lines.len(), &*lines[0], &*lines[500]), (1001, "left ", "…"));
    assert!(lines[1000].ends_with("end"));
}

#[test]
fn mermaid_shortens_long_labels_only_if_the_diagram_is_too_long() {
    let mermaid = |text: &str| Diagram::new(&labelled_with(text)).to_mermaid();
    let fits = "待".repeat(9000);
    assert!(mermaid(&fits).split(' ').all(|word| word.matches('待').count() <= 200));
    assert_eq!(mermaid(&fits).replace(' ', "").matches(&fits).count(), 5);

    for unit in ["W", "&", "𠀀"] {
        let shortened = mermaid(&(unit.repeat(20_000) + "end"));
        assert!(shortened.encode_utf16().count() <= 50_000, "{unit}");
        for kept in ["\"left ", "\"start\"", "end\" as s1", "when flag"] {
            assert!(shortened.contains(kept), "{unit} loses {kept}");
        }
        assert_eq!(shortened.matches("#8230;").count(), 5);
    }
}

#[test]
fn mermaid_keeps_labels_whole_where_shortening_cannot_help() {
    let long = "W".repeat(1000);
    let names = (0..3000).map(|at| format!("s{at}")).chain([long.clone()]);
    let states: Vec<_> = names.map(|name| format!("{{ name = '{name}' }}")).collect();
    let agent = brain("many.toml", &format!("version = 1\nstate = [{}]", states.join(","))).agent();
    let mermaid = Diagram::new(agent.chart()).to_mermaid();
    assert!(mermaid.len() > 50_000 && mermaid.replace(' ', "").contains(&long));
}
