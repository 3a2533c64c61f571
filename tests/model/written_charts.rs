//! The chart of each derived enum, written out so that the model owes nothing to the derive.

use std::time::Duration;

use crate::chart::Delay::{Computed, Fixed};
use crate::chart::History::{Deep, Shallow};
use crate::chart::Question::{OwnerHasWaited, OwnerIsCurrent, SubjectIsActive, SubjectIsReady};
use crate::chart::Trigger::{After, AfterIf, Done, On, OnIf, To, When, WhenAsked};
use crate::chart::{Chart, Delay, History, Node, ROOT, SLACK, State, Target, Trigger, Value};
use crate::enums::{
    Closed, ExactRing, Flat, Layered, Nested, Shuffled, Timed, UntimedClosed, UntimedLayered,
    UntimedNested, Wide, ms,
};
use crate::enums_with_a_stack::{ExactScreens, Screens, StackedLayers};
use crate::enums_with_cooldowns::{
    Cooling, ExactCooling, ExactGuarded, ExactLayers, Guarded, GuardedLayers,
};
use crate::enums_with_endings::{Buffered, Endings, ExactBuffered};
use crate::enums_with_fields::{Carrying, CarryingKey, CarryingLayers, CarryingLayersKey};
use crate::probe::{Key, Position};
use fsm_core::FsmEnum;

pub trait Written: Key {
    fn chart() -> Chart;
}

pub fn chart_of<E: Written>() -> Chart {
    E::chart()
}

/// Takes the enum's options, the root, and then every state in chart order, which is what numbers
/// them. A second name is that of a twin under `exact_time`.
macro_rules! chart {
    ($key:ident and $twin:ident, $($nodes:tt)*) => {
        chart!($key, [], $($nodes)*);
        chart!($twin, [exact_time], $($nodes)*);
    };
    ($key:ident, $($rest:tt)*) => {
        chart!(@ $key, $key, $($rest)*);

        impl Key for $key {
            fn with(key: Self, _: Value) -> Self {
                key
            }

            fn value(self) -> Option<Value> {
                None
            }
        }
    };
    ($key:ident as $names:ident with [$($full:ident),*] without [$($plain:ident),*], $($rest:tt)*) => {
        chart!(@ $key, $names, $($rest)*);

        impl Position for $key {
            fn state(self) -> State {
                self.to_key().state()
            }
        }

        impl Key for $key {
            fn with(key: $names, n: Value) -> Self {
                match key { $($names::$full => Self::$full { n },)* $($names::$plain => Self::$plain,)* }
            }

            fn value(self) -> Option<Value> {
                if let $(Self::$full { n })|* = self { Some(n) } else { None }
            }
        }
    };
    (@ $key:ident, $names:ident, [$($option:ident),*], $root:expr, $($state:ident: $node:expr,)*) => {
        impl Position for $names {
            fn state(self) -> State {
                enum Position { $($state,)* }
                match self { $(Self::$state => 1 + Position::$state as State,)* }
            }
        }

        impl Written for $key {
            fn chart() -> Chart {
                use $names::*;
                let plain = Chart { nodes: vec![$root, $($node,)*], ..Chart::default() };
                Chart { $($option: true,)* ..plain }
            }
        }
    };
}

fn after(delay: Duration) -> Trigger {
    After(Fixed(delay))
}

fn root() -> Node {
    Node::default()
}

fn top() -> Node {
    Node { parent: Some(ROOT), ..Node::default() }
}

fn inside(parent: impl Position) -> Node {
    Node { parent: Some(parent.state()), ..Node::default() }
}

impl Node {
    fn initial(self, child: impl Position) -> Self {
        Self { initial: Some(child.state()), ..self }
    }

    fn parallel(self) -> Self {
        Self { parallel: true, ..self }
    }

    fn history(self, history: History) -> Self {
        Self { history: Some(history), ..self }
    }

    fn cooldown(self, delay: Delay) -> Self {
        Self { cooldown: Some(delay), ..self }
    }

    fn rule(self, trigger: Trigger, to: impl Position) -> Self {
        self.leads(trigger, Target::State(to.state()))
    }

    fn push(self, trigger: Trigger, to: impl Position) -> Self {
        self.leads(trigger, Target::Push(to.state()))
    }

    fn reset(self, trigger: Trigger, to: impl Position) -> Self {
        self.leads(trigger, Target::Reset(to.state()))
    }

    fn fields(self) -> Self {
        Self { has_fields: true, ..self }
    }

    fn last(self) -> Self {
        Self { is_final: true, ..self }
    }

    fn within(self, limit: Delay) -> Self {
        Self { within: Some(limit), ..self }
    }

    fn restart(self, trigger: Trigger, to: impl Position) -> Self {
        self.leads(trigger, Target::Restart(to.state()))
    }

    fn queue(self, trigger: Trigger, to: impl Position) -> Self {
        self.leads(trigger, Target::Queue(to.state()))
    }

    fn finish(self, trigger: Trigger) -> Self {
        self.leads(trigger, Target::Finish)
    }

    fn pop(self, trigger: Trigger) -> Self {
        self.leads(trigger, Target::Pop)
    }

    fn leads(mut self, trigger: Trigger, to: Target) -> Self {
        self.rules.push((trigger, to));
        self
    }
}

chart! {
    Flat, [], root().initial(B),
    A: top(), B: top(), C: top(), D: top(),
}

chart! {
    Timed, [], root().initial(A).rule(On(2), A).rule(When(1), E),
    A: top().rule(On(0), C).rule(after(ms(3)), B),
    B: top().rule(after(ms(4)), C).rule(after(ms(2)), D).rule(after(ms(2)), A).rule(Done, E),
    C: top().rule(after(ms(0)), D).rule(When(0), C).rule(When(1), A),
    D: top().rule(after(ms(5)), D).rule(On(1), D),
    E: top().rule(Done, A),
}

chart! {
    Closed, [fixed_clock], root().initial(A).rule(To, A),
    A: top().rule(To, B).rule(To, C),
    B: top().rule(To, B).rule(On(0), D).rule(Done, C),
    C: top().rule(When(0), D),
    D: top().rule(To, B),
}

chart! {
    Nested, [], root().initial(A).rule(On(2), G),
    A: top().initial(C).rule(On(0), F).rule(Done, F),
        B: inside(A).rule(When(0), E),
        C: inside(A).initial(D).rule(after(ms(4)), B).rule(On(1), C),
            D: inside(C).rule(Done, E),
            E: inside(C).rule(after(ms(2)), D),
    F: top().initial(G),
        G: inside(F).rule(When(1), A),
    H: top(),
}

chart! {
    Layered, [], root().initial(A).rule(When(1), M),
    A: top().parallel().history(Deep).rule(Done, M),
        B: inside(A).initial(C).rule(On(0), D),
            C: inside(B).rule(after(ms(3)), D),
            D: inside(B).rule(Done, C),
        E: inside(A).initial(F).history(Shallow),
            F: inside(E).rule(On(0), G).rule(On(1), C),
            G: inside(E).parallel().rule(after(ms(5)), F),
                H: inside(G).initial(I),
                    I: inside(H).rule(When(0), J),
                    J: inside(H),
                K: inside(G),
    L: top().initial(N).history(Shallow).rule(On(2), A),
        M: inside(L),
        N: inside(L).rule(after(ms(2)), A),
}

chart! {
    UntimedNested, [], root().initial(A).rule(When(1), F),
    A: top().initial(B).rule(On(0), G).rule(Done, F),
        B: inside(A).initial(D).rule(On(1), E),
            C: inside(B).rule(When(0), D),
            D: inside(B).rule(Done, E),
        E: inside(A).rule(On(1), B),
    F: top().initial(G).rule(On(2), A),
        G: inside(F),
}

chart! {
    UntimedLayered, [], root().initial(A).rule(On(2), J),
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
    UntimedClosed, [], root().initial(A).rule(To, A),
    A: top().initial(B).rule(To, E).rule(Done, G),
        B: inside(A).rule(To, C).rule(To, D),
        C: inside(A).initial(D).rule(On(0), B),
            D: inside(C).rule(To, F),
    E: top().initial(F).rule(When(0), C),
        F: inside(E).rule(To, G),
        G: inside(E).rule(Done, B),
}

chart! {
    Shuffled, [], root().parallel().rule(On(2), Idle),
    Legs: top().initial(Idle),
        Air: inside(Legs).initial(Jump).history(Shallow).rule(On(1), Idle).rule(Done, Idle),
            Jump: inside(Air).rule(after(ms(2)), Fall),
            Fall: inside(Air),
        Idle: inside(Legs).rule(On(0), Air),
    Arms: top().initial(Rest).rule(When(1), Fall),
        Rest: inside(Arms).rule(On(0), Aim),
        Aim: inside(Arms).rule(When(0), Rest).rule(after(ms(3)), Jump),
}

chart! {
    Wide, [], root().initial(A),
    A: top(), B: top(), C: top(), D: top(), E: top(), F: top(), G: top(), H: top(), I: top(),
    J: top(), K: top(), L: top(), M: top(), N: top(), O: top(), P: top(), Q: top(), R: top(),
    S: top(), T: top(),
}

chart! {
    ExactRing, [exact_time, fixed_clock], root().initial(A),
    A: top().rule(after(ms(1)), B),
    B: top().rule(after(ms(2)), A).rule(after(ms(2)), C).rule(On(0), C),
    C: top().rule(after(ms(0)), A),
}

chart! {
    Cooling and ExactCooling, root().initial(A).rule(On(2), B),
    A: top().rule(On(0), B).rule(On(0), C).rule(When(0), B).rule(When(1), C),
    B: top().cooldown(Fixed(ms(3))).rule(On(0), B).rule(On(0), A).rule(When(1), A),
    C: top().cooldown(Computed).rule(On(1), B).rule(When(0), A),
}

chart! {
    Guarded and ExactGuarded, root().initial(A).rule(OnIf(2, SubjectIsReady), B).rule(When(1), D),
    A: top().rule(After(Computed), B)
        .rule(OnIf(0, OwnerHasWaited), C).rule(On(0), B).rule(On(0), E),
    B: top().cooldown(Fixed(ms(3))).rule(On(1), B).rule(On(1), A)
        .rule(after(ms(2)), C).rule(After(Computed), D),
    C: top().cooldown(Computed).rule(after(SLACK), A),
    D: top().cooldown(Fixed(ms(2))).rule(WhenAsked(SubjectIsActive), B).rule(When(0), E)
        .rule(After(Computed), A).rule(after(ms(1)), A),
    E: top().rule(WhenAsked(OwnerHasWaited), C).rule(On(0), D),
}

chart! {
    GuardedLayers and ExactLayers, root().initial(A).rule(On(2), A).rule(When(1), D),
    A: top().parallel().history(Deep).cooldown(Fixed(ms(3))).rule(after(ms(7)), H).rule(On(1), A),
        B: inside(A).initial(C).cooldown(Computed).rule(OnIf(0, SubjectIsReady), G),
            C: inside(B).rule(After(Computed), D).rule(On(0), D).rule(On(0), F),
            D: inside(B).cooldown(Fixed(ms(2))).rule(after(ms(1)), C),
        E: inside(A).initial(F).rule(WhenAsked(OwnerIsCurrent), H),
            F: inside(E).rule(after(ms(2)), G).rule(WhenAsked(SubjectIsActive), G).rule(When(0), C),
            G: inside(E).cooldown(Computed).rule(after(SLACK), F).rule(OnIf(1, OwnerIsCurrent), G),
    H: top().rule(After(Computed), A).rule(When(0), A).rule(On(0), G),
}

chart! {
    Screens and ExactScreens, root().initial(A).push(On(2), C),
    A: top().push(after(ms(2)), B).rule(after(ms(4)), B).push(On(0), D),
    B: top().pop(after(ms(1))).push(On(0), B).pop(On(1)).rule(On(1), D),
    C: top().reset(after(ms(3)), A).pop(When(0)).push(When(1), D),
    D: top().rule(after(ms(3)), A).push(On(0), B).reset(On(1), D),
}

chart! {
    StackedLayers, [exact_time], root().initial(A).push(On(2), J),
    A: top().parallel().history(Deep).push(after(ms(5)), J),
        B: inside(A).initial(C).reset(On(1), E).pop(When(1)),
            C: inside(B).push(after(ms(2)), D).push(On(0), F),
            D: inside(B).initial(E).history(Shallow).pop(after(ms(3))),
                E: inside(D).cooldown(Fixed(ms(3))).push(On(0), F),
                F: inside(D).pop(On(0)).reset(When(0), E),
        G: inside(A).initial(H).push(On(1), G),
            H: inside(G).cooldown(Fixed(ms(2))).push(When(1), I).rule(after(ms(1)), I),
            I: inside(G).pop(After(Computed)).rule(On(0), H),
    J: top().pop(after(ms(2))).reset(On(0), H).push(On(1), A),
}

chart! {
    Buffered and ExactBuffered,
    root().initial(A).within(Fixed(ms(2))).queue(On(0), C).restart(On(2), B).rule(When(1), A),
    A: top().queue(When(0), C).rule(When(0), B).queue(after(ms(3)), B),
    B: top().finish(On(1)).finish(after(ms(1))).rule(Done, A),
    C: top().finish(When(0)).rule(after(ms(2)), D).rule(Done, A).cooldown(Fixed(ms(2))),
    D: top().last().rule(On(1), A).rule(after(ms(1)), B),
}

chart! {
    Endings, [exact_time], root().initial(A).rule(When(1), C),
    A: top().parallel().history(Deep).rule(Done, K),
    B: inside(A).initial(C).rule(after(ms(4)), C),
    C: inside(B).rule(On(0), D).rule(AfterIf(Fixed(ms(1)), SubjectIsActive), D),
    D: inside(B).last().rule(On(2), C),
    E: inside(A).initial(F).within(Computed).queue(On(2), K),
    F: inside(E).parallel(),
    G: inside(F).initial(H),
    H: inside(G).rule(On(1), I).rule(When(0), I),
    I: inside(G).last(),
    J: inside(F),
    K: top().initial(L).history(Shallow).rule(Done, A),
    L: inside(K).rule(AfterIf(Fixed(ms(2)), OwnerHasWaited), M).rule(On(0), M),
    M: inside(K).last(),
}

chart! { Carrying as CarryingKey with [A, B, D] without [C], [exact_time],
    root().initial(A).rule(On(2), B).rule(When(1), D),
    A: top().fields().rule(after(ms(2)), B).queue(On(0), D).push(On(1), A),
    B: top().fields().finish(after(ms(3))).rule(Done, D).pop(On(1)),
    C: top().rule(When(0), A).rule(On(0), B),
    D: top().fields().cooldown(Fixed(ms(2))).rule(On(0), C).reset(On(1), A),
}

chart! { CarryingLayers as CarryingLayersKey with [B, D, E, F, H, I, K] without [A, C, G, J], [exact_time],
    root().initial(A).rule(On(2), I),
    A: top().parallel().history(Deep).rule(Done, I),
    B: inside(A).fields().initial(C),
    C: inside(B).rule(On(0), D).rule(When(0), D),
    D: inside(B).fields().initial(E).rule(after(ms(2)), C).push(On(1), D),
    E: inside(D).fields().rule(On(0), F),
    F: inside(D).fields().rule(When(1), E),
    G: inside(A).initial(H).rule(When(1), F),
    H: inside(G).fields().rule(AfterIf(Fixed(ms(1)), SubjectIsActive), H),
    I: top().fields().initial(J).history(Shallow).rule(On(1), A),
    J: inside(I).rule(On(0), K),
    K: inside(I).fields().rule(When(0), A),
}
