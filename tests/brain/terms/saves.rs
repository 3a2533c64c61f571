//! What saves and reloads keep of drawn times, cooldowns and rules that wait.

use fsm_brain::{Adoption, Brain};

use super::{B, C, a};
use crate::game::World;
use crate::roster::{brain, start, start_with_dice};

/// In `a` for the second time, with 1.5 s left of a drawn time, one `after` spent, one waiting, and `b` cooling.
fn busy(more: &str) -> Brain<World> {
    let rules = "{ after = '0.1s', do.log = 'once' }, { after = '0.2s', when = 'seen', to = 'c' },
        { after = ['1s', '3s'], when = 'visits == 2', choose = [{ to = 'b' }, { to = 'c' }] }";
    brain(&[&a(&format!("{more}{rules}")), "name = 'b', cooldown = '9s'", C])
}

#[test]
fn saves_and_reloads_keep_drawn_times_cooldowns_visits_and_what_waits() {
    let (brain, edited) = (busy(""), busy("{ after = '1min', when = 'near', do = 'rest' }, "));
    let mut play = start_with_dice(&brain, &[0.0, 0.5]);
    play.go("b").go("a").tick(500).logged("-a once");
    let mut reloaded = play.clone();
    reloaded.adopt(&edited, Adoption::Continued);
    for mut play in [play.saved_and_loaded(&brain), play.saved_and_loaded(&edited), reloaded, play]
    {
        play.clone().flags(&["seen"]).tick(10).is_in("c").has_been_in_it(0);
        play.tick(1499).logged("").has_drawn(2).tick(1).logged("-a +c");
    }
}

#[test]
fn a_message_sent_by_a_parent_that_a_reload_takes_away_arrives() {
    let a = "name = 'a', transitions = { on = 'odd', do = 'echo' }";
    let mut play = start(&["name = 'top', exit.send = 3", &format!("{a}, parent = 'top'")]);
    play.adopt(&brain(&[a]), Adoption::Continued).logged("Some(3)");
}

#[test]
fn an_edit_of_one_line_leaves_the_timers_of_the_others_alone() {
    let saying = |times: &[&str]| {
        let rules: Vec<_> =
            times.iter().map(|it| format!("{{ after = {it}, do.log = \"{it}\" }}")).collect();
        brain(&[&a(&rules.join(", "))])
    };
    let mut play = start_with_dice(&saying(&["['1s', '2s']", "'2s'", "['5s', '7s']"]), &[0.0, 0.5]);
    play.tick(3000).logged("['1s', '2s'] '2s'");
    for edited in [saying(&["['5s', '7s']"]), saying(&["'9s'", "['5s', '7s']", "'2s'"])] {
        for mut play in [
            play.saved_and_loaded(&edited),
            play.clone().adopt(&edited, Adoption::Continued).clone(),
        ] {
            play.tick(2999).logged("").tick(1).logged("['5s', '7s']");
        }
    }
}

#[test]
fn a_drawn_time_outlasts_an_edit_of_its_choices_and_replaces_a_fixed_one() {
    let with = |rule: &str| brain(&[&a(&format!("{{ {rule} }}")), B, C]);
    let mut play = start_with_dice(&with("after = ['1s', '9s'], choose = { to = 'b' }"), &[0.5]);
    play.tick(1000).adopt(
        &with("after = ['1s', '9s'], choose = [{ to = 'c' }, { to = 'b' }], do = 'rest'"),
        Adoption::Continued,
    );
    play.tick(3999).is_in("a").tick(1).is_in("c");

    let mut play = start_with_dice(&with("after = '60s', to = 'b'"), &[0.5]);
    play.tick(1000)
        .adopt(&with("after = ['1s', '2s'], to = 'b'"), Adoption::Continued)
        .tick(499)
        .is_in("a")
        .tick(1)
        .is_in("b");
}

#[test]
fn timers_of_one_time_are_told_apart_by_their_targets_actions_and_conditions() {
    for (kept, gone) in [
        ("do.log = 'kept'", "do.log = 'gone'"),
        ("do.log = 'kept', to = 'b'", "do.log = 'kept', to = 'c'"),
        ("do.log = 'kept', when = 'always'", "do.log = 'kept', when = 'seen'"),
    ] {
        let [kept, gone] = [kept, gone].map(|it| format!("{{ after = ['1s', '9s'], {it} }}"));
        let with = |rules: String| {
            brain(&[&format!("name = 'a', transitions = [{rules}]"), "name = 'b'", C])
        };
        let play = start_with_dice(&with(format!("{kept}, {gone}")), &[0.25, 0.75]);
        let mut loaded = play.saved_and_loaded(&with(format!("{gone}, {kept}")));
        loaded.tick(2999).logged("").tick(1).logged("kept");
    }
}
