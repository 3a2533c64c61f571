//! A game for the browser's tests: `puppet PORT`. It does what each line of its input says, and answers `done`.

#[allow(dead_code, reason = "it is shared with the other tests")]
#[path = "../inspector/game.rs"]
mod game;

use std::time::Duration;

use fsm_inspector::Inspector;
use serde_json::Value;

fn main() {
    let inspector = Inspector::serve(std::env::args().nth(1).unwrap().parse().unwrap()).unwrap();
    let (mut heroes, mut boxers, mut agents) = (Vec::new(), Vec::new(), Vec::new());
    for line in std::io::stdin().lines() {
        let (verb, a, b): (String, Value, Value) = serde_json::from_str(&line.unwrap()).unwrap();
        let [first, second] = [&a, &b].map(|it| it.as_str().unwrap_or_default());
        match &*verb {
            "hero" => heroes.push(game::hero(&inspector, first)),
            "boxer" => boxers.push(game::boxer(&inspector, first)),
            "agent" => agents.push(game::agent(&inspector, first, &game::brain(second))),
            "reload" => _ = game::brain(first).adopt(&mut agents[0], &mut 0.0).unwrap(),
            "despawn" => drop(heroes.remove(0)),
            "send" => {
                for _ in 0..b.as_u64().unwrap_or(1) {
                    _ = heroes[0].send(&mut 0, first.into());
                }
            }
            "coach" => _ = boxers[0].send(&mut 0, first.into()),
            "tell" => _ = agents[0].send(&mut 0.0, first.into()),
            // Seconds, and the context: a hero's or a boxer's stamina, and a guard's keys.
            "update" => {
                let (dt, amount) = (
                    Duration::from_secs_f64(a.as_f64().unwrap()),
                    u8::try_from(b.as_u64().unwrap_or(0)).unwrap(),
                );
                for hero in &mut heroes {
                    hero.update(&mut amount.into(), dt).unwrap();
                    hero.observer().explain(hero, &amount.into());
                }
                for boxer in &mut boxers {
                    boxer.update(&mut amount.into(), dt).unwrap();
                    boxer.observer().explain(boxer, &amount.into());
                }
                for agent in &mut agents {
                    agent.update(&mut amount.into(), dt).unwrap();
                    agent.observer().explain(agent, &amount.into());
                }
            }
            "save" => inspector.save(first).unwrap(),
            _ => panic!("no such verb: {verb}"),
        }
        println!("done");
    }
}
