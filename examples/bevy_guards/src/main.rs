//! Two guards hear a noise each. One is despawned on his way, and his torch goes with him.

use bevy_ecs::prelude::*;
use bevy_guards::{Guard, Journal, Noise, Position, Torch, headless_app};

fn main() {
    let mut app = headless_app();
    app.world_mut().spawn((Name::new("west guard"), Guard::default(), Position(0.0)));
    let east =
        app.world_mut().spawn((Name::new("east guard"), Guard::default(), Position(9.0))).id();

    for frame in 1..=16 {
        match frame {
            2 => _ = app.world_mut().write_message(Noise { at: 3.0 }),
            10 => _ = app.world_mut().write_message(Noise { at: 10.0 }),
            12 => app.world_mut().entity_mut(east).despawn(),
            _ => {}
        }
        app.update();
    }

    let world = app.world_mut();
    println!("{}", world.resource::<Journal>().0.join("\n"));
    println!("torches left burning: {}", world.query::<&Torch>().iter(world).count());
}
