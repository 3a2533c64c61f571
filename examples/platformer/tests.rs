use super::*;
use Hero::{Air, Coyote, Dash, Fall, Ground, Jump, Ready, Slash, Spin};
use fsm_core::chart::Chart;
use fsm_core::testing::{FsmTest, Logged::*};
use fsm_tools::{Coverage, Explorer};

const FRAME_RATES: [u32; 3] = [30, 60, 144];

fn hero_at(fps: u32) -> FsmTest<'static, Hero, States, ()> {
    let mut hero = FsmTest::new(FsmManager::from_set(States::default()), Body::new(TUNING));
    hero.set_dt(Duration::from_secs(1) / fps).start();
    hero
}

/// The last frame that ends before so many milliseconds have passed.
fn just_under(millis: u32, fps: u32) -> u32 {
    (millis * fps).div_ceil(1000) - 1
}

#[test]
fn a_jump_works_for_125_ms_after_the_ledge() {
    for fps in FRAME_RATES {
        for (late, legs) in [(just_under(125, fps), Jump), (just_under(125, fps) + 1, Fall)] {
            let mut hero = hero_at(fps);
            hero.arrange(Body::run_off_ledge).tick().assert_state(Coyote);
            hero.ticks(late).send(Press::Jump).assert_state(legs);
        }
    }
}

#[test]
fn a_jump_press_waits_125_ms_for_the_floor() {
    for fps in FRAME_RATES {
        // A fall of three metres takes 433 ms.
        let (landing, buffer) = (just_under(433, fps) + 1, 125 * fps / 1000);
        for (early, legs) in [(buffer, Jump), (buffer + 1, Ground)] {
            let mut hero = hero_at(fps);
            hero.arrange(Body::run_off_ledge).tick().ticks(landing - early).send(Press::Jump);
            hero.ticks(early - 1).assert_state(Fall).tick().assert_state(legs);
        }
    }
}

#[test]
fn a_dash_lasts_250_ms_and_cools_for_500_more() {
    for fps in FRAME_RATES {
        let (dashing, cooling) = (just_under(250, fps), just_under(750, fps));
        let mut hero = hero_at(fps);
        hero.send(Press::Dash).ticks(dashing).assert_state(Dash).tick().assert_state(Ground);
        hero.ticks(cooling - dashing - 1).send(Press::Dash).assert_state(Ground);
        hero.tick().assert_state(Dash);
    }
}

#[test]
fn a_dash_press_waits_125_ms_for_the_cooldown() {
    for fps in FRAME_RATES {
        let ready = just_under(750, fps) + 1;
        let buffer = ready - (just_under(625, fps) + 1);
        let dashes = vec![Exit(Ground), Enter(Dash)];
        for (early, expected) in [(buffer, dashes), (buffer + 1, vec![])] {
            let mut hero = hero_at(fps);
            hero.send(Press::Dash).ticks(ready - early).clear_log().send(Press::Dash);
            hero.ticks(early - 1).assert_transitions([]).tick().assert_transitions(expected);
        }
    }
}

#[test]
fn a_buffered_dash_outlasts_a_ledge_and_a_landing() {
    for fps in FRAME_RATES {
        let ready = just_under(750, fps) + 1;
        // A fall of three metres takes 433 ms.
        for (ledge, before, after) in
            [(ready - 2, Ground, Coyote), (ready - 3 - just_under(433, fps), Fall, Ground)]
        {
            let mut hero = hero_at(fps);
            hero.send(Press::Dash).ticks(ledge).arrange(Body::run_off_ledge);
            hero.ticks(ready - 2 - ledge).send(Press::Dash).assert_state(before);
            hero.tick().assert_state(after).tick().assert_state(Dash);
        }
    }
}

#[test]
fn a_jump_press_in_the_last_frame_of_a_dash_is_not_lost() {
    for fps in FRAME_RATES {
        let mut hero = hero_at(fps);
        hero.send(Press::Dash).ticks(just_under(250, fps)).clear_log();
        hero.send(Press::Jump).assert_transitions([]).tick();
        hero.assert_transitions([Exit(Dash), Enter(Air), Enter(Fall), Exit(Fall), Enter(Jump)]);
    }
}

#[test]
fn a_fall_allows_a_dash_but_that_buys_no_jump() {
    for fps in FRAME_RATES {
        let mut hero = hero_at(fps);
        hero.arrange(Body::run_off_ledge).ticks(fps / 5).clear_log().send(Press::Dash);
        hero.assert_transitions([Exit(Fall), Exit(Air), Enter(Dash)]);
        hero.ticks(just_under(250, fps)).send(Press::Jump).ticks(fps).assert_transitions([
            Exit(Dash),
            Enter(Air),
            Enter(Fall),
            Exit(Fall),
            Exit(Air),
            Enter(Ground),
        ]);
    }
}

#[test]
fn a_dash_costs_stamina_that_comes_back_only_on_the_ground() {
    for fps in FRAME_RATES {
        let mut hero = hero_at(fps);
        hero.arrange(|body| body.stamina = 1.0).send(Press::Dash).assert_state(Dash);
        hero.tick_until(fps, |fsm, _| fsm.is_in(Ground)).send(Press::Jump).assert_state(Jump);
        hero.tick_until(fps, |fsm, _| fsm.is_in(Ground));
        hero.ticks(2 * fps - 1).send(Press::Dash).assert_state(Ground);
        // Two seconds, and a frame for the rounding of a sum of floats.
        hero.ticks(2).send(Press::Dash).assert_state(Dash);
    }
}

#[test]
fn the_legs_choose_the_attack() {
    for fps in FRAME_RATES {
        let mut hero = hero_at(fps);
        hero.send(Press::Attack).ticks(just_under(250, fps)).assert_leaves([Ground, Slash]);
        hero.tick().assert_leaves([Ground, Ready]).send(Press::Jump);
        hero.send(Press::Attack).ticks(just_under(375, fps)).assert_leaves([Jump, Spin]);
        assert!(hero.tick().fsm().is_in(Ready));
    }
}

#[test]
fn a_landing_or_a_dash_cancels_an_attack_and_a_dash_that_waits_does_not() {
    for fps in FRAME_RATES {
        let mut hero = hero_at(fps);
        hero.arrange(Body::run_off_ledge).tick().ticks(just_under(433, fps));
        hero.send(Press::Attack).assert_leaves([Fall, Spin]).tick().assert_leaves([Ground, Ready]);
        hero.send(Press::Attack).send(Press::Dash).assert_leaves([Dash, Ready]);
        hero.send(Press::Attack).assert_leaves([Dash, Ready]).ticks(just_under(750, fps));
        hero.send(Press::Attack).send(Press::Dash).assert_leaves([Ground, Slash]);
        hero.tick().assert_leaves([Dash, Ready]);
    }
}

#[test]
fn one_run_takes_every_declared_rule() {
    let mut coverage = Coverage::new(&Chart::new());
    let fsm = FsmManager::from_set(States::default()).with_observer(&mut coverage);
    let mut hero = FsmTest::new(fsm, Body::new(TUNING));
    let second = Duration::from_secs(1);
    hero.start().send(Press::Attack).advance(second);
    hero.send(Press::Jump).send(Press::Attack).advance(second / 2);
    hero.send(Press::Attack).advance(second);
    hero.arrange(Body::run_off_ledge).advance(second * 2 / 5).send(Press::Jump).advance(second * 2);
    hero.arrange(Body::run_off_ledge).tick().send(Press::Jump);
    hero.send(Press::Attack).send(Press::Dash).advance(second * 2);
    hero.send(Press::Dash).advance(TUNING.dash / 10 * 9).send(Press::Jump).advance(second);
    coverage.assert_complete();
}

#[test]
#[cfg_attr(not(feature = "long-tests"), ignore = "it takes long")]
fn no_order_of_presses_and_ledges_breaks_the_hero() {
    let setup = || (FsmManager::from_set(States::default()), Body::new(TUNING));
    let report =
        Explorer::new(setup, |_, it| [it.height, it.upward_speed, it.stamina].map(f32::to_bits))
            .by_cloning()
            // Nothing reads `time_in_state`.
            .time_limit(Duration::ZERO)
            // Eighths of a second are exact in a float, so the body has few values, with no rounding.
            .tick(Duration::from_millis(125))
            .message(Press::Jump)
            .message(Press::Dash)
            .message(Press::Attack)
            .change("run off a ledge", Body::run_off_ledge)
            .only_if(|fsm, body| fsm.is_in(Ground) && body.is_on_floor())
            .invariant("stamina is never overdrawn", |_, body| body.stamina >= 0.0)
            .invariant("no double jump", |_, body| body.height <= 3.0 + 2.25)
            .invariant("no attack in a dash", |fsm, _| !fsm.is_in(Dash) || fsm.is_in(Ready))
            .invariant("a spin is in the air", |fsm, _| !fsm.is_in(Spin) || fsm.is_in(Air))
            .invariant("no falling on the floor", |fsm, body| {
                !(fsm.is_in(Fall) && body.is_on_floor())
            })
            .always_reachable(Ground)
            .always_reachable(Dash)
            .always_reachable(Ready)
            .run();
    // It fails for a search that was cut off, too.
    report.assert_clean();
}
