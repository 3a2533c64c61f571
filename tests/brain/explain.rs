//! Why a brain's transition did not fire.

use crate::game::{Play, brain};

#[test]
fn each_part_of_a_condition_has_its_value_unless_it_is_not_asked() {
    let mut play = Play::start(&brain(&[
        r#"name = "flee", transitions = [
            { when = { flag = "safe" }, to = "hide" },
            { when = { all = ["always", { not = { flag = "seen" } }, { flag = "near" }] }, to = "hide" },
            { when = { any = [{ flag = "near" }, { flag = "seen" }, "always"] }, to = "hide", else = "flee" },
            { on = { all = ["odd", { over = 5 }] }, to = "hide" },
            { after = "2s", to = "hide" },
        ]"#,
        r#"name = "hide""#,
    ]));
    let Play { agent, world } = play.flags(&["seen"]);
    let expected = [
        r#"flee -> hide, when flag("safe"): does not hold"#,
        r#"flee -> hide, when always and not flag("seen") and flag("near"): does not hold (always is true, flag("seen") is true, flag("near") is not asked)"#,
        r#"flee -> hide, when flag("near") or flag("seen") or always: fires (flag("near") is FALSE, flag("seen") is true, always is not asked)"#,
        r#"flee -> flee, when not (flag("near") or flag("seen") or always): not tried, since a rule before it holds"#,
        "flee -> hide, after 2s: due in 2s",
    ];
    assert_eq!(agent.explain(world).to_string(), expected.join("\n"));
    assert_eq!(
        agent.explain_message(world, &3).to_string().lines().next(),
        Some(
            "flee -> hide, on odd and over(5): is for another message (odd is true, over(5) is FALSE)"
        )
    );
    play.tick(0).is_in("hide");
}
