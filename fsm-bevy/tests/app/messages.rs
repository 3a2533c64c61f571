//! `send`, `send_after` and `call`.

use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{FRAME, Game, Hero, Input, Journal, Pooled, logged, showing};

/// It is passed on so many more times. It is not `Clone`.
struct Ball(u32);

#[derive(Component)]
struct Partner(Entity);

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Ctx<'_, &'static Partner, ResMut<'static, Journal>>, message = Ball)]
enum Player {
    #[fsm(state = FnState::<Player>::new().message(|ctx, &Ball(left), _| {
        ctx.world.0.extend((left < 9).then(|| left.to_string()));
        if left > 0 {
            ctx.commands.send(ctx.me.0, Ball(left - 1));
        }
        Handled::Yes
    }))]
    Playing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(message = Ball, clock = fixed, state = ())]
enum Umpire {
    #[fsm(on(_ => Awake))]
    Asleep,
    Awake,
}

fn rally() -> (Game, Entity) {
    let mut game = Game::new((FsmPlugin::<Player>::new(), FsmPlugin::<Umpire>::new()));
    let first = game.spawn((Machine::<Player>::default(), Machine::<Umpire>::default()));
    let second = game.spawn((Machine::<Player>::default(), Partner(first)));
    game.world().entity_mut(first).insert(Partner(second));
    (game, first)
}

fn is_awake(game: &mut Game, umpire: Entity) -> bool {
    game.world().get::<Machine<Umpire>>(umpire).unwrap().is_in(Umpire::Awake)
}

#[test]
fn a_message_reaches_every_machine_that_takes_it_and_replies_follow_at_once() {
    let (mut game, first) = rally();
    assert!(is_awake(game.send(first, Ball(3)).noted("3 2 1 0"), first));
}

#[test]
fn over_100_000_replies_are_an_error_and_the_post_goes_on() {
    let (mut game, first) = rally();
    game.send(first, Ball(100_002)).noted("8 7 6 5 4 3 2 1").send(first, Ball(1)).noted("1 0");
    assert_eq!(logged("machines kept answering each other's `Ball`").len(), 1);
}

#[test]
fn delayed_messages_arrive_in_order_on_the_machines_clock() {
    let mut game = Game::new(showing());
    let hero = game.hero();
    game.command(|commands| {
        commands.send_after(hero, Input::Stun, 2 * FRAME);
        commands.send_after(hero, Input::Wake, 2 * FRAME);
        commands.send_after(hero, Input::Swing, FRAME / 2);
        commands.send_after(hero, Input::Stun, 3 * FRAME);
    });
    game.noted("+Ready").frames(1).noted("-Ready +Attack").frames(1).noted("+Stunned -Stunned");
    game.pause()
        .frames(5)
        .noted("")
        .world()
        .get_mut::<Machine<Hero>>(hero)
        .unwrap()
        .cancel_messages();
    game.world().resource_mut::<bevy_time::Time<bevy_time::Virtual>>().unpause();
    game.frames(5).noted("-Attack +Ready");

    let (mut game, first) = rally();
    game.command(|commands| commands.send_after(first, Ball(0), FRAME * 3 / 2));
    assert!(!is_awake(game.frames(1), first) && is_awake(game.frames(1), first));
}

#[test]
fn an_entity_that_is_gone_is_no_error_and_a_type_that_nothing_takes_is() {
    struct Shrug;

    let mut game = Game::new(showing());
    let hero = game.hero();
    game.send(hero, Shrug).world().despawn(hero);
    game.send(hero, Input::Swing)
        .command(|it| it.call(hero, Manager::<Hero>::start))
        .noted("+Ready -Ready");
    assert_eq!(logged("was sent a `Shrug`, which no plugin's machine takes").len(), 1);
}

#[test]
fn a_stop_drops_the_messages_from_before_it_and_keeps_the_later_ones() {
    let reuse = |commands: &mut Commands, hero| {
        commands.send_after(hero, Input::Stun, FRAME);
        commands.call(hero, Manager::<Hero>::stop);
        commands.call(hero, Manager::<Hero>::start);
        commands.send_after(hero, Input::Swing, 2 * FRAME);
    };
    for is_pooled in [false, true] {
        let mut game = Game::new(FsmPlugin::<Hero>::new());
        let hero = game.hero();
        game.forget_journal();
        if is_pooled {
            game.world().entity_mut(hero).insert(Pooled);
        }
        game.command(|it| reuse(it, hero)).world().entity_mut(hero).remove::<Pooled>();
        game.frames(3).noted("-Ready +Ready -Ready +Attack");
    }
}

#[test]
fn a_call_has_the_manager_and_its_context() {
    let mut game = Game::new(showing());
    let hero = game.hero();
    game.command(|it| {
        it.call(hero, |fsm: &mut Manager<Hero>, ctx| fsm.push_state(ctx, Hero::Attack));
    });
    game.noted("+Ready +Attack").shows(hero, Some("attack"), 1);
}
