//! The walks of a small chart, as nested `match`es that hand each state on as a constant.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Chart, ROOT};

/// Each state gets its own copy of every step. Past this many, that costs too much build time.
const MOST_STATES: usize = 64;

#[derive(Clone, Copy)]
enum Direction {
    Down,
    Up,
}

/// Nothing for a large chart, which keeps the trait's loops.
/// A debug build inlines no walk, which a flat chart is better off without: it asks for `release_only`.
pub fn walks(chart: &Chart, release_only: bool) -> TokenStream {
    if chart.0.len() > MOST_STATES + 1 {
        return TokenStream::new();
    }
    let condition = release_only.then(|| quote!(#[cfg(not(debug_assertions))]));
    let is_parallel = |state: usize| chart.0[state].node.parallel.is_some();
    let starts_layer = |&state: &usize| is_parallel(chart.0[state].parent) != (state == ROOT);
    let layers: Vec<_> = (0..chart.0.len()).filter(starts_layer).collect();
    let numbers: Vec<_> = layers.iter().copied().map(Literal::usize_unsuffixed).collect();
    let walk = |name: TokenStream, direction| {
        let tops = |layer| if layer == ROOT { chart.0[ROOT].children.clone() } else { vec![layer] };
        let bodies = layers.iter().map(|&layer| dispatch(chart, &tops(layer), direction));
        quote! {
            #condition
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn #name(__fsm_layer: __fsm::Owner, __fsm_first: __fsm::StateId, mut __fsm_step: impl __fsm::Step) {
                let mut __fsm_next = __fsm_first.number();
                match __fsm_layer.number() { #(#numbers => #bodies)* _ => {} }
                ::core::debug_assert!(__fsm_next == 0);
            }
        }
    };
    let (down, up) = (walk(quote!(__down), Direction::Down), walk(quote!(__up), Direction::Up));
    let (first, later) = (&numbers[0], &numbers[1..]);
    quote! {
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn __across(__fsm_first: __fsm::Owner, mut __fsm_step: impl __fsm::Step<__fsm::Owner>) {
            let mut __fsm_next = __fsm_first.number();
            if __fsm_next == #first { __fsm_next = __fsm::step_at(__fsm::Owner::new(#first), &mut __fsm_step); }
            #(if __fsm_next == #later {
                __fsm_next = __fsm::step_at(__fsm::Owner::new(#later), &mut __fsm_step);
            })*
            ::core::debug_assert!(__fsm_next == 0);
        }

        #down #up
    }
}

/// A `match` with an arm for each of `siblings` and its descendants in their layer.
fn dispatch(chart: &Chart, siblings: &[usize], direction: Direction) -> TokenStream {
    let arms = siblings.iter().map(|&state| {
        let number = Literal::usize_unsuffixed(state);
        let step =
            quote!(__fsm_next = __fsm::step_at(const { __fsm::StateId::of(#number) }, &mut __fsm_step));
        let children = children_in_layer(chart, state);
        if children.is_empty() {
            return quote!(#number => #step,);
        }
        let own = quote!(if __fsm_next == #number { #step });
        let (below, within) = (dispatch(chart, children, direction), subtree(chart, state));
        match direction {
            Direction::Down => quote!(#(#within)|* => { #own #below }),
            Direction::Up => quote!(#(#within)|* => { #below #own }),
        }
    });
    quote!(match __fsm_next { #(#arms)* _ => {} })
}

fn children_in_layer<'a>(chart: &'a Chart, state: usize) -> &'a [usize] {
    let state = &chart.0[state];
    if state.node.parallel.is_some() { &[] } else { &state.children }
}

fn subtree(chart: &Chart, state: usize) -> Vec<Literal> {
    let below = children_in_layer(chart, state).iter().flat_map(|&child| subtree(chart, child));
    [Literal::usize_unsuffixed(state)].into_iter().chain(below).collect()
}
