//! A game for the browser's tests: `puppet PORT`. It does what each line of its input says, and answers `done`.

#[allow(dead_code, reason = "it is shared with the other tests")]
#[path = "../inspector/game.rs"]
mod game;

use std::time::Duration;

use fsm_brain::{Folder, Library};
use fsm_core::{FsmEnum, FsmManager, FsmStateSet};
use fsm_inspector::{Inspector, Tap};
use serde_json::Value;

fn main() {
    let inspector = Inspector::serve(std::env::args().nth(1).unwrap().parse().unwrap()).unwrap();
    let (mut heroes, mut boxers, mut agents) = (Vec::new(), Vec::new(), Vec::new());
    let (mut cooks, mut library) = (Vec::new(), None);
    for line in std::io::stdin().lines() {
        let (verb, a, b): (String, Value, Value) = serde_json::from_str(&line.unwrap()).unwrap();
        let [first, second] = [&a, &b].map(|it| it.as_str().unwrap_or_default());
        let number = usize::try_from(b.as_u64().unwrap_or(0)).unwrap();
        match &*verb {
            "hero" => heroes.push(game::hero(&inspector, first)),
            "boxer" => boxers.push(game::boxer(&inspector, first)),
            "agent" => agents.push(game::agent(&inspector, first, &game::brain(second))),
            "reload" => _ = game::brain(first).adopt(&mut agents[0], &mut 0.0).unwrap(),
            "cook" => cooks.push(game::cook(&inspector, first)),
            "order" => _ = cooks[0].send(&mut 0, first.into()),
            // A folder, and the brain in it that an agent gets.
            "library" => {
                let (opened, outcomes) = Library::open(game::registry(), Folder::new(first));
                for outcome in &outcomes {
                    inspector.report(outcome);
                }
                agents.push(game::agent(&inspector, second, opened.get(second).unwrap()));
                library = Some(opened);
            }
            "rescan" => {
                let library = library.as_mut().unwrap();
                library.reload().iter().for_each(|it| inspector.report(it));
                library.refresh(&mut agents[0], &mut 0.0).unwrap();
            }
            "despawn" => drop(heroes.remove(0)),
            // A word, and how often it is sent to the first hero.
            "send" => (0..number.max(1)).for_each(|_| _ = heroes[0].send(&mut 0, first.into())),
            // A word, and who hears it.
            "whisper" => _ = heroes[number].send(&mut 0, first.into()),
            "coach" => _ = boxers[number].send(&mut 0, first.into()),
            "tell" => _ = agents[number].send(&mut 0.0, first.into()),
            // Seconds, and the context: a hero's or a boxer's stamina, and a guard's keys.
            // A `tick` does not lend the context.
            "update" | "tick" => {
                let dt = Duration::from_secs_f64(a.as_f64().unwrap());
                let (amount, lends) = (u8::try_from(number).unwrap(), verb == "update");
                update(&mut heroes, amount.into(), dt, lends);
                update(&mut boxers, amount.into(), dt, lends);
                update(&mut cooks, amount.into(), dt, lends);
                update(&mut agents, amount.into(), dt, lends);
            }
            "save" => inspector.save(first).unwrap(),
            _ => panic!("no such verb: {verb}"),
        }
        println!("done");
    }
}

fn update<T, E, S>(machines: &mut [FsmManager<E, S, Tap>], mut ctx: T, dt: Duration, lends: bool)
where
    E: for<'a> FsmEnum<Context<'a> = T, Message = String>,
    S: FsmStateSet<Key = E>,
{
    for fsm in machines {
        _ = fsm.update(&mut ctx, dt);
        if lends {
            fsm.observer().explain(fsm, &ctx);
        }
    }
}
