//! Machines to inspect, and a reader for what is kept of them.

use std::time::Duration;

use fsm_brain::{Agent, Brain, BrainTypes, Registry};
use fsm_core::prelude::*;
use fsm_inspector::{Inspector, Tap};
use serde_json::Value;

pub const SECOND: Duration = Duration::from_secs(1);

/// It keeps the timing with which `trace-v1.json` was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = u32, message = String, parallel, state = (), exact_time = false)]
#[rustfmt::skip]
pub enum Hero {
    #[fsm(on(word if word == "stun" => push(Stunned)))]
    Legs,
        #[fsm(parent = Legs, when(|stamina| *stamina > 0 => Dash))]
        Stand,
        #[fsm(parent = Legs, after(2 * SECOND => Stand), cooldown = 5 * SECOND)]
        Dash,
        #[fsm(parent = Legs, after(SECOND => pop()))]
        Stunned,
    Arms,
        #[fsm(parent = Arms, on(word if word == "fight" => Fight, word if word == "drop" => Fumble))]
        Ready,
        #[fsm(parent = Arms, state = SubMachine::<Hero, Combo>::new(|it| it))]
        Fight,
        #[fsm(parent = Arms, state = FnState::<Hero>::new().enter(fumble))]
        Fumble,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = u32, state = ())]
pub enum Combo {
    #[fsm(after(SECOND => Hook))]
    Jab,
    Hook,
}

fn fumble(_: &mut u32, fsm: &mut FsmControl<Hero>) {
    fsm.fail("butter fingers");
    fsm.set_current_state(Hero::Ready);
}

pub fn hero(inspector: &Inspector, name: &str) -> FsmManager<Hero, BoxedStates<Hero>, Tap> {
    let mut fsm = FsmManager::new().with_observer(inspector.attach(name));
    fsm.start(&mut 0).unwrap();
    fsm
}

/// It has each target that an input buffer needs. The context is its stamina.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = u32, message = String, state = ())]
#[fsm(on(word if word == "roll" => queue(Roll, within = 9 * SECOND)))]
#[fsm(on(word if word == "hit" => restart(Reel)))]
pub enum Boxer {
    #[fsm(state = FnState::<Boxer>::new().message(duck))]
    Ready,
    #[fsm(on(word if word == "again" => queue(Roll)))]
    #[fsm(after(SECOND => finish()), done = Ready, cooldown = 3 * SECOND)]
    Roll,
    #[fsm(after(2 * SECOND if |stamina| *stamina > 0 => Ready))]
    Reel,
}

#[allow(clippy::ptr_arg, reason = "it is the message")]
fn duck(_: &mut u32, word: &String, fsm: &mut FsmControl<Boxer>) -> Handled {
    if word == "duck" {
        fsm.queue_state(Boxer::Roll);
    }
    (word == "duck").into()
}

pub fn boxer(inspector: &Inspector, name: &str) -> FsmManager<Boxer, BoxedStates<Boxer>, Tap> {
    let mut fsm = FsmManager::new().with_observer(inspector.attach(name));
    fsm.start(&mut 0).unwrap();
    fsm
}

/// It has fields, final states in layers, and a sub-machine with a state of the same name as one of its own.
#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(context = u32, message = String, state = ())]
#[fsm(on(word if word == "phone" => push(Phone)))]
#[rustfmt::skip]
pub enum Cook {
    #[fsm(on(word if word == "soup" => Stir, word if word == "dinner" => Dinner))]
    Idle,
    #[fsm(state = SubMachine::<Cook, Pot>::new(|it| it), done = Idle)]
    Stir,
    #[fsm(after(5 * SECOND => pop()))]
    Phone,
    #[fsm(parallel, done = Idle)]
    Dinner,
        #[fsm(parent = Dinner)]
        Oven,
            #[fsm(parent = Oven, default = Bake { heat: 16.760_002 }, after(SECOND => Baked))]
            Bake { heat: f32 },
            #[fsm(parent = Oven, final)]
            Baked,
        #[fsm(parent = Dinner)]
        Table,
            #[fsm(parent = Table, after(9 * SECOND => Laid))]
            Lay,
            #[fsm(parent = Table, final)]
            Laid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = u32, message = String, state = ())]
pub enum Pot {
    #[fsm(after(2 * SECOND => Boil), cooldown = 20 * SECOND)]
    Idle,
    #[fsm(after(8 * SECOND => Burn), on(word if word == "salt" => Boil))]
    Boil,
    #[fsm(state = FnState::<Pot>::new().enter(|_, fsm| fsm.fail("it sticks")))]
    Burn,
}

pub fn cook(inspector: &Inspector, name: &str) -> FsmManager<Cook, BoxedStates<Cook>, Tap> {
    let mut fsm = FsmManager::new().with_observer(inspector.attach(name));
    fsm.start(&mut 0).unwrap();
    fsm
}

pub struct Guard;

impl BrainTypes for Guard {
    type Context<'a> = f32;
    type Message = String;
}

pub const GUARD: &str = "version = 2

[[state]]
name = 'lock_gate'
transitions = [
    { on = 'noise', to = 'lock_gate' },
    { when = 'time > 1 and keys > 0', to = 'sleep' },
]

[[state]]
name = 'sleep'
";

pub fn registry() -> Registry<Guard> {
    let mut registry = Registry::<Guard>::new();
    registry.value("keys", |keys| *keys).message("noise", |_| true).action("hum", |_, _| ());
    registry.action("doze", |_, fsm| fsm.set_current_state(fsm.chart().find("sleep").unwrap()));
    registry
}

pub fn brain(text: &str) -> Brain<Guard> {
    Brain::from_files(&registry(), &[("guard.toml", text)], "guard.toml").unwrap()
}

pub fn agent(inspector: &Inspector, name: &str, brain: &Brain<Guard>) -> Agent<Guard, Tap> {
    let mut agent = brain.agent().with_observer(inspector.attach(name));
    agent.start(&mut 0.0).unwrap();
    agent
}

/// A little of everything that a trace can hold.
pub fn sample(inspector: &Inspector) -> impl Sized + use<> {
    let (mut hero, mut guard) = (hero(inspector, "hero"), agent(inspector, "guard", &brain(GUARD)));
    for word in ["drop", "fight", "stun", "hum"] {
        hero.update(&mut 1, SECOND / 2).unwrap();
        _ = hero.send(&mut 1, word.into());
        guard.update(&mut 0.0, SECOND).unwrap();
    }
    hero.observer().note("halfway");
    (0..3).try_for_each(|_| hero.update(&mut 1, SECOND)).unwrap();
    hero.observer().explain(&hero, &1);
    guard.observer().explain(&guard, &0.0);
    (hero, guard)
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], |it| it)
}

pub fn trace(html: &str) -> Value {
    let (_, rest) = html.split_once(r#"<script type="application/json" id="trace">"#).unwrap();
    serde_json::from_str(rest.split_once("</script").unwrap().0).unwrap()
}
