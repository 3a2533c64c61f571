//! Conditions written as text.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::game::{Play, World};
use crate::random_files::runner;
use crate::roster::{file, messages, mistakes, registry, try_load};

fn asking(top: &str, condition: &str) -> String {
    file(
        top,
        &[
            &format!("name = 'a', transitions = {{ when = '''{condition}''', to = 'b' }}"),
            "name = 'b'",
        ],
    )
}

#[track_caller]
fn holds_with(top: &str, condition: &str, numbers: [f32; 3]) -> bool {
    let brain = try_load(&[("test", &asking(top, condition))]).unwrap();
    let mut play = Play::start(&brain);
    play.world = World { numbers, flags: &["seen"], ..World::default() };
    play.tick(1500).agent.current_state() == brain.state("b")
}

#[test]
fn operators_bind_as_documented() {
    for (condition, expected) in [
        ("seen or near and near", true),
        ("not seen or seen", true),
        ("not x > 5", true),
        ("x + y * z == 14 and (x + y) * z == 20", true),
        ("z - y - x == -1 and z / x / x == 1", true),
        ("- -x == 2 and x*-1<-.5", true),
        ("1e1 == 1_0 and 25E-1 > x", true),
        ("x != 2\n or\ty <= 2", false),
        ("time == 1.5 and visits == 1", true),
    ] {
        assert_eq!(holds_with("", condition, [2.0, 3.0, 4.0]), expected, "{condition}");
    }
}

#[test]
fn a_var_can_be_a_number_a_time_a_calculation_a_condition_or_a_decision() {
    let vars = "vars = { n = 2, t = '1500ms', sum = 'x + $n', hurt = 'x < $n or near', spotted.flag = 'seen', yes = true }";
    assert!(holds_with(
        vars,
        "$n * $sum == 6 and time == $t and $hurt and $spotted and $yes",
        [1.0; 3]
    ));
}

#[test]
fn a_var_in_a_condition_cannot_hold_itself_or_an_endless_number() {
    for (var, expected) in [
        ("'1 + $n'", "a var cannot hold itself, as `$n` does"),
        ("1e39", "expected an ordinary number"),
    ] {
        let found = mistakes(&[("test", &asking(&format!("vars.n = {var}"), "x < $n"))]);
        assert!(matches!(&found[..], [only] if only.ends_with(expected)), "{found:?}");
    }
}

#[test]
fn a_games_own_piece_hides_a_built_in_and_a_whole_name_is_a_decision() {
    let mut registry = registry();
    registry
        .value("time", |_| 9.0)
        .decision("is a < b?", |_| true)
        .decision_with("in", |it: &u8, _| *it == 1);
    let text = file(
        "anywhere.transitions = { when.all = ['time == 9', 'is a < b?', { in = 1 }], to = 'b' }",
        &["name = 'a'", "name = 'b'"],
    );
    Play::start(&fsm_brain::Brain::parse(&registry, "test.toml", &text).unwrap())
        .tick(1)
        .is_in("b");
}

#[test]
fn in_sees_another_layer() {
    let text = file(
        "parallel = true",
        &[
            "name = 'one'",
            "name = 'a', parent = 'one'",
            "name = 'b', parent = 'one'",
            "name = 'two', transitions = { when.in = 'b', do.log = 'in' }",
        ],
    );
    Play::start(&try_load(&[("test", &text)]).unwrap())
        .tick(1)
        .logged("")
        .go("b")
        .tick(1)
        .logged("in");
}

#[test]
fn a_mistake_points_into_the_text() {
    for (condition, at, expected) in [
        ("seen and xx < 3", 9, "there is no value `xx`: did you mean `x`?"),
        ("x < 3 or sen", 9, "there is no decision `sen`: did you mean `seen`?"),
        ("seen < 3", 0, "there is no value `seen`, only the decision of that name"),
        (
            "seen and x",
            9,
            "this is a number, which is neither true nor false: compare it, as with `> 0`",
        ),
        ("1 + (x < 2) > 0", 5, "expected a number, and this is true or false"),
        ("seen and flag", 9, "expected text in quotes: write `{ flag = <text in quotes> }`"),
        ("1 < x < 3", 6, "comparisons cannot be chained: write `a < b and b < c`"),
        ("seen && near", 5, "write `and` for `&&`"),
        ("seen AND near", 5, "write `and` for `AND`"),
        ("!seen", 0, "write `not` for `!`"),
        ("x = 3", 2, "write `==` for `=`"),
        (
            "x < 1,5",
            5,
            "a number has a point for its decimals, and conditions are joined by `and` or `or`",
        ),
        ("time > 2s", 7, "this is not a number: write one with no unit, and a time in seconds"),
        ("x < 1e39", 4, "this number is too large"),
        ("(seen or near", 0, "this `(` has no `)`"),
        ("seen and in b", 12, "`in` goes outside a condition: write `{ in = \"state\" }`"),
        ("seen near", 5, "expected `and`, `or` or a sign, found `near`"),
        ("x <", 3, "expected a name or a number, but the condition ends"),
        ("x < $", 4, "expected a name or a number, found `$`"),
        ("seen and or near", 9, "expected a name or a number, found `or`"),
        ("x < $limit", 4, "there is no var `limit`"),
    ] {
        assert_eq!(
            mistakes(&[("test", &asking("", condition))]),
            [format!("test:4:{} {expected}", 41 + at)]
        );
    }
    assert_eq!(
        messages("anywhere.transitions = { when = 'time > 1', to = 'a' }", &["name = 'a'"]),
        ["`time` is that of a state: move this to one, or to a parent"]
    );
}

#[test]
fn a_condition_has_at_most_256_terms_and_nests_64_deep() {
    let refusal = |condition: String| mistakes(&[("test", &asking("", &condition))]).concat();
    assert!(holds_with("", &format!("{}0 == 254", "1 + ".repeat(254)), [0.0; 3]));
    assert!(
        refusal(format!("{}0 == 255", "1 + ".repeat(255)))
            .ends_with("at most 256 numbers, names and vars: split it")
    );
    assert!(holds_with("", &format!("{}seen{}", "(".repeat(64), ")".repeat(64)), [0.0; 3]));
    assert!(holds_with(&format!("vars.sum = '{}0'", "1 + ".repeat(200)), "$sum == 200", [0.0; 3]));
    assert!(holds_with("", &["(seen)"; 100].join(" and "), [0.0; 3]));
    for opening in ["(", "not ", "-"] {
        assert!(refusal(opening.repeat(100_000)).ends_with("a condition nests at most 64 deep"));
    }
}

/// A text, how tightly it binds, and what it comes to.
#[derive(Clone, Debug)]
struct Written<T>(String, u8, T);

impl<T> Written<T> {
    fn within(&self, binding: u8) -> String {
        if self.1 < binding { format!("({})", self.0) } else { self.0.clone() }
    }
}

const NUMBERS: [f32; 3] = [0.1, -7.0, 0.0];

fn number() -> impl Strategy<Value = Written<f32>> {
    let terms = [
        ("x", 0.1),
        ("y", -7.0),
        ("z", 0.0),
        ("time", 1.5),
        ("0", 0.0),
        (".3", 0.3),
        ("7", 7.0),
        ("3e38", 3e38),
        ("$n", -0.7),
    ];
    let term = select(terms.to_vec()).prop_map(|(text, value)| Written(text.into(), 9, value));
    term.prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), 0..5, inner).prop_map(|(a, sign, b)| {
            let (sign, binding, value) = match sign {
                0 => ("+", 5, a.2 + b.2),
                1 => ("-", 5, a.2 - b.2),
                2 => ("*", 6, a.2 * b.2),
                3 => ("/", 6, a.2 / b.2),
                _ => return Written(format!("-{}", a.within(7)), 7, -a.2),
            };
            Written(
                format!("{}{sign} {}", a.within(binding), b.within(binding + 1)),
                binding,
                value,
            )
        })
    })
}

#[allow(clippy::float_cmp, reason = "it is what is being tested")]
fn condition() -> impl Strategy<Value = Written<bool>> {
    let comparison =
        (number(), 0..6_usize, number()).prop_map(|(Written(a, _, x), sign, Written(b, _, y))| {
            let (sign, holds) = [
                ("<", x < y),
                ("<=", x <= y),
                (">", x > y),
                (">=", x >= y),
                ("==", x == y),
                ("!=", x != y),
            ][sign];
            Written(format!("{a} {sign}{b}"), 4, holds)
        });
    let decision = any::<bool>()
        .prop_map(|holds| Written(if holds { "seen" } else { "near" }.into(), 9, holds));
    prop_oneof![4 => comparison, 1 => decision].prop_recursive(3, 6, 2, |inner| {
        (inner.clone(), 0..3, inner).prop_map(|(a, word, b)| match word {
            0 => Written(format!("{} or {}", a.within(1), b.within(1)), 1, a.2 || b.2),
            1 => Written(format!("{} and {}", a.within(2), b.within(2)), 2, a.2 && b.2),
            _ => Written(format!("not {}", a.within(3)), 3, !a.2),
        })
    })
}

#[test]
#[cfg_attr(not(feature = "long-tests"), ignore = "it takes long")]
fn random_conditions_and_their_labels_agree_with_plain_arithmetic() {
    let outcome = runner(1500).run(&condition(), |Written(text, _, expected)| {
        prop_assert_eq!(holds_with("vars.n = -0.7", &text, NUMBERS), expected);
        let chart = try_load(&[("test", &asking("vars.n = -0.7", &text))]).unwrap().chart();
        let label = chart.rules().next().unwrap().trigger.to_string();
        prop_assert_eq!(holds_with("", &label["when ".len()..], NUMBERS), expected, "{}", label);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_damaged_condition_loads_or_has_its_place() {
    let scraps = vec![
        "", "(", ")", "-", "not", " and", "$", ".", "e", "é", "😀", "<", "=", "\n", "\"", "\\",
        "\u{a0}", "9e99",
    ];
    let outcome = runner(1500).run(
        &(condition(), vec((any::<Index>(), 0..3_usize, select(scraps)), 1..4)),
        |(written, edits)| {
            let mut pieces: Vec<_> = written.0.split("").collect();
            for (at, removed, scrap) in edits {
                let at = at.index(pieces.len());
                pieces.splice(at..pieces.len().min(at + removed), [scrap]);
            }
            match try_load(&[("test", &asking("vars.n = 1", &pieces.concat()))]) {
                Ok(brain) => _ = Play::start(&brain).tick(1),
                Err(error) => prop_assert!(
                    error.problems().iter().all(|it| it.line() >= Some(4)),
                    "{}",
                    error
                ),
            }
            Ok(())
        },
    );
    outcome.unwrap();
}
