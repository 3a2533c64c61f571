//! A platformer's hero with coyote time, input buffers, a dash with a cooldown, stamina and an
//! attack layer, and not one hand-made timer or flag. The machine is in `hero.rs`.

mod body;
mod hero;
#[cfg(test)]
mod tests;

use body::{Body, TUNING};
use fsm_core::prelude::*;
use fsm_tools::{RecordKind, Recorder};
use hero::{Hero, Press, States};
use std::time::Duration;

const FRAME: Duration = Duration::from_millis(20);

fn main() -> Result<(), FsmError<Hero>> {
    let recorder = Recorder::new(20).only([RecordKind::Transition, RecordKind::Queued]);
    let mut fsm = FsmManager::from_set(States::default()).with_observer(recorder);
    let mut body = Body::new(TUNING);
    fsm.start(&mut body)?;

    for frame in 0..170 {
        match frame {
            5 => body.run_off_ledge(),
            // The first is late for the ledge, and the second is early for the floor.
            10 | 54 => _ = fsm.send(&mut body, Press::Jump)?,
            75 | 105 => _ = fsm.send(&mut body, Press::Attack)?,
            110 => _ = fsm.send(&mut body, Press::Dash)?,
            142 => {
                let why = fsm.explain_message(&body, &Press::Dash);
                println!("\nWhy does a dash press not dash at once?\n{why}\n");
                fsm.send(&mut body, Press::Dash)?;
            }
            _ => {}
        }
        fsm.update(&mut body, FRAME)?;
        fsm.observer().records().for_each(|record| println!("{record}"));
        fsm.observer_mut().clear();
    }
    Ok(())
}
