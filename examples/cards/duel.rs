//! The machine. Each card that is being played is a visit of `Effect`, with its own fields, so a counter
//! to a counter is only a deeper stack.

use fsm_core::prelude::*;

use crate::table::{Card, Player, Table};

#[derive(Clone, Copy, Debug)]
pub enum Command {
    Play(Card),
    EndTurn,
    Answer(bool),
    /// A counter sends this to the effect under it.
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Table, message = Command, state = ())]
pub enum Duel {
    #[fsm(default = Turn { player: Player::North })]
    #[fsm(on(Command::Play(card) if |table| *card != Card::Counter && table.holds(player, *card)
        => push(Effect { card: *card, caster: player, has_asked: false })))]
    #[fsm(on(Command::EndTurn => Turn { player: player.other() }))]
    #[fsm(when(|table| table.loser().is_some() => Won(table.loser().unwrap().other())))]
    Turn { player: Player },

    #[fsm(state = Resolve, on(Command::Cancel => pop()))]
    Effect { card: Card, caster: Player, has_asked: bool },

    /// Will this player counter the card?
    #[fsm(on(Command::Answer(_) => pop()))]
    Prompt { player: Player, against: Card },

    #[fsm(final)]
    Won(Player),
}

struct Resolve;

impl FsmState<Duel> for Resolve {
    fn on_enter(&mut self, table: &mut Table, fsm: &mut FsmControl<Duel>) {
        if let Some(Duel::Effect { card, caster, .. }) = fsm.own_state() {
            table.discard(caster, card);
        }
    }

    fn on_update(&mut self, table: &mut Table, fsm: &mut FsmControl<Duel>) {
        let Some(Duel::Effect { card, caster, has_asked }) = fsm.own_state() else { return };
        let other = caster.other();
        if !has_asked && table.holds(other, Card::Counter) {
            fsm.set_fields(Duel::Effect { card, caster, has_asked: true });
            return fsm.push_state(Duel::Prompt { player: other, against: card });
        }
        match card {
            Card::Bolt(damage) => table.seat(other).life -= damage.min(table.seat(other).life),
            Card::Heal(life) => table.seat(caster).life += life,
            Card::Counter => fsm.send(Command::Cancel),
        }
        fsm.pop_state();
    }

    /// The message that closed the prompt is its answer.
    fn on_resume(&mut self, _: &mut Table, fsm: &mut FsmControl<Duel>) {
        if let (Some(Command::Answer(true)), Some(Duel::Prompt { player, .. })) =
            (fsm.message(), fsm.previous_state())
        {
            fsm.push_state(Duel::Effect { card: Card::Counter, caster: player, has_asked: false });
        }
    }
}
