//! The chart of each enum in `enums`, written out so that the model owes nothing to the derive.

use crate::chart::History::{Deep, Shallow};
use crate::chart::Trigger::{After, Done, On, To, When};
use crate::chart::{Chart, History, Node, ROOT, State, Trigger};
use crate::enums::{self, ms};
use crate::probe::Key;

pub trait Written: Key {
    fn chart() -> Chart;
}

pub fn chart_of<E: Written>() -> Chart {
    E::chart()
}

/// Takes the root, and then every state in chart order, which is what numbers them.
macro_rules! chart {
    ($key:ident, fixed_clock: $fixed_clock:literal, $root:expr, $($state:ident: $node:expr,)*) => {
        impl Key for enums::$key {
            fn state(self) -> State {
                enum Position { $($state,)* }
                match self { $(Self::$state => 1 + Position::$state as State,)* }
            }
        }

        impl Written for enums::$key {
            fn chart() -> Chart {
                use enums::$key::*;
                Chart { nodes: vec![$root, $($node,)*], fixed_clock: $fixed_clock }
            }
        }
    };
}

fn root() -> Node {
    Node::default()
}

fn top() -> Node {
    Node { parent: Some(ROOT), ..Node::default() }
}

fn inside(parent: impl Key) -> Node {
    Node { parent: Some(parent.state()), ..Node::default() }
}

impl Node {
    fn initial(self, child: impl Key) -> Self {
        Self { initial: Some(child.state()), ..self }
    }

    fn parallel(self) -> Self {
        Self { parallel: true, ..self }
    }

    fn history(self, history: History) -> Self {
        Self { history: Some(history), ..self }
    }

    fn rule(mut self, trigger: Trigger, to: impl Key) -> Self {
        self.rules.push((trigger, to.state()));
        self
    }
}

chart! {
    Flat, fixed_clock: false, root().initial(B),
    A: top(), B: top(), C: top(), D: top(),
}

chart! {
    Timed, fixed_clock: false, root().initial(A).rule(On(2), A).rule(When(1), E),
    A: top().rule(On(0), C).rule(After(ms(3)), B),
    B: top().rule(After(ms(4)), C).rule(After(ms(2)), D).rule(After(ms(2)), A).rule(Done, E),
    C: top().rule(After(ms(0)), D).rule(When(0), C).rule(When(1), A),
    D: top().rule(After(ms(5)), D).rule(On(1), D),
    E: top().rule(Done, A),
}

chart! {
    Closed, fixed_clock: true, root().initial(A).rule(To, A),
    A: top().rule(To, B).rule(To, C),
    B: top().rule(To, B).rule(On(0), D).rule(Done, C),
    C: top().rule(When(0), D),
    D: top().rule(To, B),
}

chart! {
    Nested, fixed_clock: false, root().initial(A).rule(On(2), G),
    A: top().initial(C).rule(On(0), F).rule(Done, F),
        B: inside(A).rule(When(0), E),
        C: inside(A).initial(D).rule(After(ms(4)), B).rule(On(1), C),
            D: inside(C).rule(Done, E),
            E: inside(C).rule(After(ms(2)), D),
    F: top().initial(G),
        G: inside(F).rule(When(1), A),
    H: top(),
}

chart! {
    Layered, fixed_clock: false, root().initial(A).rule(When(1), M),
    A: top().parallel().history(Deep).rule(Done, M),
        B: inside(A).initial(C).rule(On(0), D),
            C: inside(B).rule(After(ms(3)), D),
            D: inside(B).rule(Done, C),
        E: inside(A).initial(F).history(Shallow),
            F: inside(E).rule(On(0), G).rule(On(1), C),
            G: inside(E).parallel().rule(After(ms(5)), F),
                H: inside(G).initial(I),
                    I: inside(H).rule(When(0), J),
                    J: inside(H),
                K: inside(G),
    L: top().initial(N).history(Shallow).rule(On(2), A),
        M: inside(L),
        N: inside(L).rule(After(ms(2)), A),
}

chart! {
    UntimedNested, fixed_clock: false, root().initial(A).rule(When(1), F),
    A: top().initial(B).rule(On(0), G).rule(Done, F),
        B: inside(A).initial(D).rule(On(1), E),
            C: inside(B).rule(When(0), D),
            D: inside(B).rule(Done, E),
        E: inside(A).rule(On(1), B),
    F: top().initial(G).rule(On(2), A),
        G: inside(F),
}

chart! {
    UntimedLayered, fixed_clock: false, root().initial(A).rule(On(2), J),
    A: top().parallel().rule(Done, J),
        B: inside(A).initial(C).history(Shallow),
            C: inside(B).rule(On(0), D),
            D: inside(B).rule(When(0), C),
        E: inside(A).initial(F).history(Deep),
            F: inside(E).rule(On(0), I),
            G: inside(E).initial(H).rule(On(1), F),
                H: inside(G),
                I: inside(G).rule(Done, H),
    J: top().rule(When(1), A).rule(On(0), A),
}

chart! {
    UntimedClosed, fixed_clock: false, root().initial(A).rule(To, A),
    A: top().initial(B).rule(To, E).rule(Done, G),
        B: inside(A).rule(To, C).rule(To, D),
        C: inside(A).initial(D).rule(On(0), B),
            D: inside(C).rule(To, F),
    E: top().initial(F).rule(When(0), C),
        F: inside(E).rule(To, G),
        G: inside(E).rule(Done, B),
}

chart! {
    Shuffled, fixed_clock: false, root().parallel().rule(On(2), Idle),
    Legs: top().initial(Idle),
        Air: inside(Legs).initial(Jump).history(Shallow).rule(On(1), Idle).rule(Done, Idle),
            Jump: inside(Air).rule(After(ms(2)), Fall),
            Fall: inside(Air),
        Idle: inside(Legs).rule(On(0), Air),
    Arms: top().initial(Rest).rule(When(1), Fall),
        Rest: inside(Arms).rule(On(0), Aim),
        Aim: inside(Arms).rule(When(0), Rest).rule(After(ms(3)), Jump),
}

chart! {
    Wide, fixed_clock: false, root().initial(A),
    A: top(), B: top(), C: top(), D: top(), E: top(), F: top(), G: top(), H: top(), I: top(),
    J: top(), K: top(), L: top(), M: top(), N: top(), O: top(), P: top(), Q: top(), R: top(),
    S: top(), T: top(),
}
