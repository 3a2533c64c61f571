//! What a designer reads after a mistake.

use fsm_brain::Brain;

use crate::game::{file, mistakes, registry};

#[track_caller]
fn assert_mistakes(states: &[&str], expected: &[&str]) {
    assert_eq!(mistakes(&file(states)), expected);
}

#[test]
fn an_error_shows_the_file_the_place_and_the_line() {
    let text = "\u{feff}version = 1\r\n[[state]]\r\nname = \"é\"\r\n\tenter = [{ log = \"é\" }, \"wlak\"]\r\n";
    let error = Brain::parse(&registry(), "brains/guard.toml", text).unwrap_err();
    let expected = [
        "error: there is no action `wlak`: did you mean `walk`?",
        " --> brains/guard.toml:4:26",
        "  |",
        "4 |     enter = [{ log = \"é\" }, \"wlak\"]",
        "  |                             ^^^^^^",
    ];
    assert_eq!(error.to_string(), expected.join("\n"));
    assert_eq!(format!("{error:?}"), error.to_string());
}

/// The lines that the only mistake of a file displays as.
#[track_caller]
fn shown(text: &str) -> Vec<String> {
    let error = Brain::parse(&registry(), "test.toml", text).unwrap_err();
    assert_eq!(error.problems().len(), 1, "{error}");
    error.to_string().lines().map(String::from).collect()
}

#[test]
fn the_mark_lines_up_under_wide_characters() {
    let expected = [
        " --> test.toml:3:23",
        "  |",
        "3 | { name = '待機', done = '巡回' },",
        "  |                         ^^^^^^",
    ];
    assert_eq!(shown(&file(&["name = '待機', done = '巡回'"]))[1..], expected);
}

#[test]
fn control_characters_in_the_line_are_replaced() {
    let lines = shown("version = 2\n# \u{1b}[2J \u{9b}2J \u{202e} \r.");
    assert_eq!(lines[3..], ["2 | # �[2J �2J � �.", "  |   ^"]);
}

#[test]
fn a_mistake_at_the_end_of_the_file_is_marked() {
    assert_eq!(shown("version =")[3..], ["1 | version =", "  |          ^"]);
}

#[test]
fn independent_mistakes_come_together_in_the_order_of_the_lines() {
    let text = r#"version = 1
clok = "fixed"
[[state]]
name = "patrol"
updat = ["rest"]
enter = ["Rest", "always", { walk = { sped = 1, steps = "two" } }]
transitions = [
  { when = { any = ["alwys", { flg = "x" }] }, to = "Patrol" },
  { on = "even", to = "somewhere" },
  { after = 2, too = "patrol" },
]"#;
    assert_eq!(
        mistakes(text),
        [
            "2:1 there is no key `clok`: did you mean `clock`?",
            "5:1 there is no key `updat`: did you mean `update`?",
            "6:10 there is no action `Rest`: did you mean `rest`?",
            "6:18 there is no action `always`, only the decision of that name",
            "6:39 there is no parameter `sped`: did you mean `speed`?",
            r#"6:57 expected a whole number from 0 to 255, found the text "two""#,
            "8:21 there is no decision `alwys`: did you mean `always`?",
            "8:32 there is no decision `flg`: did you mean `flag`?",
            "8:53 there is no state `Patrol`: did you mean `patrol`?",
            "9:10 there is no message `even`: did you mean `over`?",
            "9:23 there is no state `somewhere`: choose from `patrol`",
            r#"10:13 this is not a time: write a number and its unit in quotes, such as "1.5s", "250ms" or "2min""#,
            "10:16 there is no key `too`: did you mean `to`?",
        ]
    );
}

#[test]
fn one_slip_gives_one_error() {
    assert_mistakes(
        &[r#"nmae = "a""#, r#"name = "b", parent = "a""#],
        &["3:3 there is no key `nmae`: did you mean `name`?"],
    );
    assert_mistakes(
        &[
            r#"name = "outer", history = "deep", initial = "b", done = "b""#,
            r#"name = "b", parent = "outr", enter = "finish""#,
        ],
        &["4:24 there is no state `outr`: did you mean `outer`?"],
    );
}

#[test]
fn the_version_is_required_and_another_is_refused_alone() {
    assert_eq!(
        mistakes("[[state]]\nname = \"a\""),
        ["1:1 the format's version is missing: write `version = 3` at the top of the file"]
    );
    assert_eq!(
        mistakes("version = 4\nnovelty = true"),
        ["1:11 the file has format version 4, and this game reads 1 to 3"]
    );
    assert_eq!(
        mistakes("version = 1"),
        [r#"1:1 a brain needs a state: a line `[[state]]`, and below it `name = "..."`"#]
    );
}

#[test]
fn broken_toml_has_its_place() {
    let found = mistakes("version = 1\n[[state]]\nname = patrol\n");
    assert!(matches!(&found[..], [only] if only.starts_with("3:8 ")), "{found:?}");
}

#[test]
fn slips_of_typing_are_named() {
    for (line, expected) in [
        (
            "name = “a”",
            "3:8 these are curly quotes, as from a word processor: use straight ones, `\"`",
        ),
        (
            "name =\u{a0}'a'",
            "3:7 this is a special space, as from a word processor: type a plain one in its place",
        ),
        (
            "enter = { walk = { speed = 1,5 } }",
            "3:32 a number has a point for its decimals, as in `1.5`",
        ),
        ("enter.walk.speed = 1,5", "3:21 a number has a point for its decimals, as in `1.5`"),
    ] {
        assert_eq!(mistakes(&format!("version = 1\n[[state]]\n{line}")), [expected]);
    }
    assert_eq!(
        mistakes("version = 1\n[state.patrol]"),
        [r#"2:2 expected a state: a line `[[state]]`, and below it `name = "..."`"#]
    );
}

#[test]
fn states_need_names_of_their_own() {
    assert_mistakes(
        &[r#"name = "a""#, r#"name = "a""#, r#"name = """#, "name = 3", "enter = []"],
        &[
            "4:10 there is already a state `a`: rename one of them",
            "5:10 expected the name of a state, in quotes and on one line",
            "6:10 expected the name of a state, in quotes and on one line",
            r#"7:1 this state has no name: add `name = "..."` below it"#,
        ],
    );
}

#[test]
fn each_circle_of_parents_is_reported_once() {
    assert_mistakes(
        &[
            r#"name = "tail", parent = "a""#,
            r#"name = "a", parent = "b""#,
            r#"name = "b", parent = "a", enter = "rst""#,
            r#"name = "c", parent = "c""#,
        ],
        &[
            "4:24 `a` ends up inside itself: remove or change a `parent`",
            "5:37 there is no action `rst`: did you mean `rest`?",
            "6:24 `c` ends up inside itself: remove or change a `parent`",
        ],
    );
}

#[test]
fn a_circle_is_reported_at_its_first_state_whatever_hangs_from_it() {
    assert_mistakes(
        &[
            r#"name = "tail", parent = "b""#,
            r#"name = "a", parent = "b""#,
            r#"name = "b", parent = "a""#,
        ],
        &["4:24 `a` ends up inside itself: remove or change a `parent`"],
    );
}

#[test]
fn the_longest_name_to_suggest_is_counted_in_characters() {
    let name = "待".repeat(40);
    assert_mistakes(
        &[&format!("done = '{name}機', name = '{name}'")],
        &[&format!("3:10 there is no state `{name}機`: did you mean `{name}`?")],
    );
}

#[test]
fn nesting_keys_must_fit_the_tree() {
    assert_mistakes(
        &[
            r#"name = "a", parallel = true"#,
            r#"name = "b", history = "deep", initial = "a""#,
            r#"name = "c", parallel = true, history = "shallow", initial = "d""#,
            r#"name = "d", parent = "c", history = true"#,
        ],
        &[
            r#"3:26 `parallel` needs states inside this one: give a state `parent = "a"`, or remove it"#,
            r#"4:25 `history` needs states inside this one: give a state `parent = "b"`, or remove it"#,
            "4:43 `a` is not directly in `b`: name a state that is, and give that its own `initial`",
            r#"5:42 a parallel state always resumes all its layers: write "deep", or give `history` to the layers"#,
            "5:63 with `parallel`, all the layers start: remove `initial`",
            r#"6:39 expected "shallow" or "deep""#,
        ],
    );
}

#[test]
fn a_transition_needs_one_cause_and_a_target() {
    assert_mistakes(
        &[r#"name = "a", transitions = [
{ to = "a" },
{ when = "always" },
{ when = "always", after = "1s", to = "a" },
{ on = "odd", else = "a" },
{ when = { all = [] }, to = "a" },
{ when = { not = ["always", "always"] }, to = "a" },
{ when = ["always"], to = "a" },
"a"]"#],
        &[
            "4:1 this transition has no cause: add `when`, `on` or `after`",
            r#"5:1 this transition leads nowhere: add `to = "state"`"#,
            "6:28 `after` with `when` needs a newer format: write `version = 3` at the top of the file",
            "7:22 `else` goes only with `when`: use `to`",
            r#"8:12 `all` takes a list: `{ all = ["one", "two"] }`"#,
            r#"9:12 `not` takes one name: `{ not = "name" }`"#,
            r#"10:10 expected one name, as `"name"` or `{ name = { parameter = value } }`"#,
            r#"11:1 expected a transition, such as `{ when = "decision", to = "state" }`"#,
        ],
    );
}

#[test]
fn finish_and_after_are_refused_where_they_could_not_work() {
    let text = r#"version = 1
anywhere = { enter = "finish", transitions = { after = "1s", to = "a" } }
state = [
{ name = "a", update = "finish" },
{ name = "b", done = "a", exit = "finish", enter = { finish = 1 } },
]"#;
    assert_eq!(
        mistakes(text),
        [
            "2:22 `finish` belongs in a state: here, use a transition",
            "2:56 `after` counts the time in a state: move it to one, or to a parent",
            r#"4:24 `finish` has nowhere to go: give this state or a parent `done = "state"`"#,
            "5:34 `finish` cannot be in `exit`, where the state is already being left",
            r#"5:54 `finish` takes no parameters: write `"finish"`"#,
        ]
    );
}
