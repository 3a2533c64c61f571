//! The hero's chart and states.

use fsm_core::prelude::*;
use std::time::Duration;

const DASH_TIME: Duration = Duration::from_millis(300);
const WING_TIME: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Body {
    pub is_steering: bool,
    pub is_in_air: bool,
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Input {
    Ability,
    Cancel,
    Snatch(Hero),
    Killed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Body, message = Input, state = ())]
#[rustfmt::skip]
pub enum Hero {
    #[fsm(parallel, on(Input::Killed => Dead))]
    Alive,
        // A form knows one thing about the motion layer: where its ability begins.
        #[fsm(parent = Alive)]
        Form,
            #[fsm(parent = Form, on(Input::Ability if |body| !body.is_in_air => queue(Dash)))]
            Basic,
            #[fsm(parent = Form, on(Input::Ability => queue(AirDash)), after(WING_TIME => Basic))]
            Wing,
            #[fsm(parent = Form, on(Input::Ability if |body| !body.is_in_air => queue(Cloaked)))]
            Invisibility,
        #[fsm(parent = Alive)]
        Motion,
            #[fsm(parent = Motion, when(|body| body.is_in_air => Fall))]
            Grounded,
                #[fsm(parent = Grounded, when(|body| body.is_steering => Move))]
                Idle,
                #[fsm(parent = Grounded, when(|body| !body.is_steering => Idle))]
                Move,
                #[fsm(parent = Grounded, after(DASH_TIME => finish()), done = Idle)]
                Dash,
            #[fsm(parent = Motion)]
            Airborne,
                #[fsm(parent = Airborne, when(|body| !body.is_in_air => Idle))]
                Fall,
                #[fsm(parent = Airborne, after(DASH_TIME => finish()), done = Fall)]
                AirDash,
            #[fsm(parent = Motion, on(Input::Cancel => Idle), when(|body| body.is_in_air => Fall))]
            Cloaked,
                #[fsm(parent = Cloaked, when(|body| body.is_steering => CloakedMove))]
                CloakedIdle,
                #[fsm(parent = Cloaked, when(|body| !body.is_steering => CloakedIdle))]
                CloakedMove,
    Dead,
}

/// Registers every state that has behaviour beyond its declared rules.
pub fn machine() -> Result<FsmManager<Hero>, FsmError<Hero>> {
    let snatching = FnState::<Hero>::new().message(|_, input, fsm| {
        let Input::Snatch(form) = *input else { return Handled::No };
        fsm.change_state(form);
        Handled::Yes
    });
    // Losing the form ends its ability. `on_exit` cannot make a transition, but it can send.
    let invisibility = FnState::<Hero>::new().exit(|_, fsm| fsm.send(Input::Cancel));
    let cloaked = FnState::<Hero>::new()
        .enter(|body, _| body.is_hidden = true)
        .exit(|body, _| body.is_hidden = false);

    let mut fsm = FsmManager::new();
    fsm.replace_state(Hero::Form, snatching)?;
    fsm.replace_state(Hero::Invisibility, invisibility)?;
    fsm.replace_state(Hero::Dash, Dash)?;
    fsm.replace_state(Hero::AirDash, Dash)?;
    fsm.replace_state(Hero::Cloaked, cloaked)?;
    Ok(fsm)
}

/// The next ability waits for a dash to end, unless it is cancelled first.
struct Dash;

impl FsmState<Hero> for Dash {
    fn on_message(&mut self, _: &mut Body, input: &Input, fsm: &mut FsmControl<Hero>) -> Handled {
        let Input::Cancel = input else { return Handled::No };
        fsm.cancel_queued_state();
        Handled::Yes
    }

    fn can_exit(&self, _: &Body, fsm: &FsmControl<Hero>) -> bool {
        fsm.time_in_state() >= DASH_TIME
    }
}
