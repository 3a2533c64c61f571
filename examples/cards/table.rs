//! The cards, and all that changes outside the machine.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Player {
    North,
    South,
}

impl Player {
    pub fn other(self) -> Self {
        if self == Self::North { Self::South } else { Self::North }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Card {
    /// Takes this much life from the other player.
    Bolt(u8),
    Heal(u8),
    /// Cancels the card that it answers, which may be another counter.
    Counter,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seat {
    pub life: u8,
    pub hand: Vec<Card>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Table(pub [Seat; 2]);

impl Table {
    pub fn dealt() -> Self {
        use Card::{Bolt, Counter, Heal};
        Self([
            Seat { life: 5, hand: vec![Bolt(3), Bolt(2), Counter] },
            Seat { life: 5, hand: vec![Heal(1), Counter, Counter] },
        ])
    }

    pub fn seat(&mut self, player: Player) -> &mut Seat {
        &mut self.0[player as usize]
    }

    pub fn holds(&self, player: Player, card: Card) -> bool {
        self.0[player as usize].hand.contains(&card)
    }

    pub fn discard(&mut self, player: Player, card: Card) {
        let hand = &mut self.seat(player).hand;
        if let Some(position) = hand.iter().position(|&it| it == card) {
            hand.remove(position);
        }
    }

    pub fn loser(&self) -> Option<Player> {
        [Player::North, Player::South].into_iter().find(|&it| self.0[it as usize].life == 0)
    }
}
