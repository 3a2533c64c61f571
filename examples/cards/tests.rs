use super::duel::{Command::*, Duel::*};
use super::table::{Card::*, Player::*};
use super::*;
use fsm_core::testing::{FsmTest, Logged::*};

fn after(commands: &[Command]) -> Game {
    let mut game = Game::new().unwrap();
    for &command in commands {
        assert!(game.command(command).unwrap(), "{command:?}");
    }
    game
}

fn lives(game: &Game) -> [u8; 2] {
    game.table.0.each_ref().map(|seat| seat.life)
}

#[test]
fn a_countered_bolt_from_its_play_to_its_end() {
    let bolt = |has_asked| Effect { card: Bolt(3), caster: North, has_asked };
    let counter = |has_asked| Effect { card: Counter, caster: South, has_asked };
    let (turn, first) = (Turn { player: North }, Prompt { player: South, against: Bolt(3) });
    let second = Prompt { player: North, against: Counter };
    let mut test = FsmTest::new(FsmManager::<Duel>::new(), Table::dealt());
    test.start().clear_log().send(Play(Bolt(3))).settle();
    test.assert_transitions([OnPause(turn), Enter(bolt(false)), OnPause(bolt(true)), Enter(first)]);
    test.send(Answer(true)).settle().assert_transitions([
        Exit(first),
        OnResume(bolt(true)),
        OnPause(bolt(true)),
        Enter(counter(false)),
        OnPause(counter(true)),
        Enter(second),
    ]);
    test.send(Answer(false)).settle().assert_transitions([
        Exit(second),
        OnResume(counter(true)),
        Exit(counter(true)),
        OnResume(bolt(true)),
        Exit(bolt(true)),
        OnResume(turn),
    ]);
}

#[test]
fn each_counter_cancels_the_card_under_it() {
    let bolt = |answers: &[bool]| {
        let answers = answers.iter().map(|&it| Answer(it));
        let game = after(&[Play(Bolt(3))].into_iter().chain(answers).collect::<Vec<_>>());
        assert_eq!(game.fsm.current_state(), Some(Turn { player: North }));
        lives(&game)
    };
    assert_eq!(bolt(&[false]), [5, 2]);
    assert_eq!(bolt(&[true, false]), [5, 5]);
    assert_eq!(bolt(&[true, true, false]), [5, 2]);
    assert_eq!(bolt(&[true, true, true]), [5, 5]);
}

#[test]
fn a_card_that_is_not_in_the_hand_is_not_allowed() {
    let mut game = after(&[EndTurn]);
    assert!(!game.command(Play(Bolt(3))).unwrap());
    assert_eq!((game.fsm.current_state(), game.past.len()), (Some(Turn { player: South }), 1));
}

#[test]
fn undo_goes_back_into_a_prompt_and_out_of_a_win() {
    let commands = [Play(Bolt(3)), Answer(false), Play(Bolt(2)), Answer(false)];
    let mut game = after(&commands);
    assert_eq!(game.fsm.current_state(), Some(Won(North)));
    for made in (0..commands.len()).rev() {
        game.undo().unwrap();
        let earlier = after(&commands[..made]);
        assert_eq!((game.fsm.snapshot(), &game.table), (earlier.fsm.snapshot(), &earlier.table));
    }
}

#[test]
fn a_save_in_the_middle_of_a_prompt_goes_on_from_there() {
    let game = after(&[Play(Bolt(3)), Answer(true), Answer(true)]);
    let mut loaded = Game::load(&game.save().unwrap()).unwrap();
    assert_eq!(loaded.to_string(), game.to_string());
    assert_eq!(loaded.fsm.current_state(), Some(Prompt { player: South, against: Counter }));
    loaded.command(Answer(false)).unwrap();
    assert_eq!(lives(&loaded), [5, 2]);
}
