//! The functions through which the engine tries `on` and `when` rules, and reads delays.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::expand::{local, pasted};
use super::{Chart, Rule, Target, Trigger};
use crate::tokens::{bare_name, closure_parameters, is_constant, split_pattern};

/// A method of `Rules`. The user's code is in a function of the enum's own, to which the method forwards: the
/// bound on the impl of `Rules` would sway its inference.
#[derive(Default)]
pub struct Method {
    pub own: TokenStream,
    pub forward: TokenStream,
}

type Parameter = (Ident, TokenStream);

impl Method {
    fn new(
        inline: &TokenStream,
        name: &str,
        parameters: &[Parameter],
        output: &TokenStream,
        body: &TokenStream,
    ) -> Self {
        let (name, own) = (format_ident!("{name}"), format_ident!("__fsm_{name}"));
        let (names, types): (Vec<_>, Vec<_>) = parameters.iter().cloned().unzip();
        Self {
            own: quote!(#inline fn #own(#(#names: #types),*) -> #output { #body }),
            forward: quote! {
                #[inline(always)]
                fn #name(&self, #(#names: #types),*) -> #output { Self::#own(#(#names),*) }
            },
        }
    }

    /// One that tries an owner's rules. `parameter` says which.
    fn search(inline: &TokenStream, name: &str, parameter: Parameter, body: &TokenStream) -> Self {
        let (owner, [ctx, control]) = ((local("__fsm_owner"), quote!(__fsm::Owner)), readable());
        let search = (local("__fsm_search"), quote!(&mut impl __fsm::RuleSearch));
        let output = quote!(__fsm::Option<__fsm::RuleId>);
        Self::new(inline, name, &[owner, parameter, ctx, control, search], &output, body)
    }
}

pub fn on(chart: &Chart) -> Method {
    let (message, search) = (local("__fsm_message"), local("__fsm_search"));
    let parameter = (message.clone(), quote!(&<Self as __fsm_core::FsmKey>::Message));
    first_match(chart, "on", parameter, |_, rule, id| {
        let Trigger::On(pattern) = &rule.trigger else { return Vec::new() };
        let (alternatives, guard) = split_pattern(pattern);
        let holds = guard.as_ref().map_or(quote!(true), guard_holds);
        let tests = alternatives.iter().map(|pattern| {
            let subject = match bare_name(pattern) {
                // Were the name not in scope, the pattern would be a binding and match everything.
                Some(name) => {
                    let message =
                        Ident::new(&message.to_string(), message.span().located_at(name.span()));
                    quote!(*[&#name, #message][1])
                }
                None if is_constant(pattern) => quote!(*#message),
                None => quote!(#message),
            };
            quote!(::core::matches!(#subject, #(#pattern)* if __fsm::RuleSearch::takes(#search, #id, #holds)))
        });
        tests.collect()
    })
}

pub fn when(chart: &Chart) -> Method {
    let search = local("__fsm_search");
    let queues =
        |it: &Rule| matches!((&it.trigger, &it.target), (Trigger::When(_), Target::Queue(..)));
    first_match(chart, "when", (local("__fsm_turn"), quote!(__fsm::Turn)), |owner, rule, id| {
        let Trigger::When(condition) = &rule.trigger else { return Vec::new() };
        let holds = condition_holds(condition);
        // Only after a rule that queues does a search go on.
        let is_untried = chart.0[owner].node.rules.iter().any(queues);
        let is_untried = is_untried.then(|| quote!(!__fsm::RuleSearch::is_past(#search, #id) &&));
        vec![quote!(#is_untried __fsm::RuleSearch::takes(#search, #id, #holds))]
    })
}

/// The guards of `after`s.
pub fn guards(chart: &Chart) -> Method {
    let arm = |(_, id, rule): (_, Literal, &Rule)| {
        let Trigger::After { guard: Some(guard), .. } = &rule.trigger else { return None };
        let holds = condition_holds(guard);
        Some(quote!(#id => #holds,))
    };
    let arms: Vec<_> = rules(chart).filter_map(arm).collect();
    if arms.is_empty() {
        return Method::default();
    }
    let (id, search) = (local("__fsm_id"), local("__fsm_search"));
    let body = quote! {
        let __fsm_holds = match #id.0 { #(#arms)* _ => true };
        __fsm::RuleSearch::takes(#search, #id, __fsm_holds).then_some(#id)
    };
    Method::search(&quote!(#[inline]), "after", (id, quote!(__fsm::RuleId)), &body)
}

/// A closure, or an expression that reads the bindings of a pattern.
fn guard_holds(guard: &TokenStream) -> TokenStream {
    asked(guard, &quote!(bool)).unwrap_or(quote!(::core::matches!((), () if #guard)))
}

/// A closure, or a function of the context.
fn condition_holds(condition: &TokenStream) -> TokenStream {
    asked(condition, &quote!(bool)).unwrap_or_else(|| {
        let (ctx, function, condition) = (local("__fsm_ctx"), local("__fsm_holds"), pasted(condition));
        quote!({
            let #function: fn(&<Self as __fsm_core::FsmKey>::Context<'_>) -> __fsm::bool = #condition;
            #function(#ctx)
        })
    })
}

/// A function that tries one owner's rules in order; `tests` writes those that take a rule of its kind.
fn first_match(
    chart: &Chart,
    name: &str,
    parameter: Parameter,
    tests: impl Fn(usize, &Rule, &TokenStream) -> Vec<TokenStream>,
) -> Method {
    let mut bodies = vec![TokenStream::new(); chart.0.len()];
    for (owner, id, rule) in rules(chart) {
        let id = quote!(__fsm::RuleId(#id));
        let tests = tests(owner, rule, &id);
        bodies[owner].extend(quote!(#(if #tests { return __fsm::Some(#id) })*));
    }
    let owners = bodies.iter().enumerate().filter(|(_, body)| !body.is_empty());
    let (owners, bodies): (Vec<_>, Vec<_>) =
        owners.map(|(at, it)| (Literal::usize_unsuffixed(at), it)).unzip();
    if owners.is_empty() {
        return Method::default();
    }
    // As for a struct of states, a long `match` is not worth copying.
    let inline = if owners.len() <= 64 {
        quote!(#[cfg_attr(not(debug_assertions), inline(always))])
    } else {
        quote!(#[inline])
    };
    let owner = local("__fsm_owner");
    let body = quote! {
        match #owner.number() { #(#owners => { #bodies })* _ => {} }
        __fsm::None
    };
    Method::search(&inline, name, parameter, &body)
}

/// The delays of `after`s, cooldowns and `within`s: the key's function for fixed ones, and its rules' for closures.
pub fn delays(chart: &Chart) -> (Option<TokenStream>, Method) {
    let afters = rules(chart).filter_map(|(_, id, rule)| match &rule.trigger {
        Trigger::After { delay, .. } => {
            Some((quote!(__fsm::DelayId::After(__fsm::RuleId(#id))), delay))
        }
        _ => None,
    });
    let limits = rules(chart).filter_map(|(_, id, rule)| {
        Some((quote!(__fsm::DelayId::Within(__fsm::RuleId(#id))), rule.target.within()?))
    });
    let cooldowns = cooldowns(chart).map(|(state, delay)| {
        (quote!(__fsm::DelayId::Cooldown(__fsm_state) if __fsm_state.number() == #state), delay)
    });
    let (mut fixed, mut computed) = (Vec::new(), Vec::new());
    for (id, delay) in afters.chain(limits).chain(cooldowns) {
        if let Some(call) = asked(delay, &quote!(Duration)) {
            computed.push(quote!(#id => #call,));
        } else {
            let delay = pasted(delay);
            fixed.push(quote!(#id => #delay,));
        }
    }
    let fixed = (!fixed.is_empty()).then(|| quote! {
        #[inline]
        fn __fixed_delay((): &(), __fsm_id: __fsm::DelayId) -> __fsm::Option<__fsm::Duration> {
            let __fsm_delay: __fsm::Duration = match __fsm_id { #(#fixed)* _ => return __fsm::None };
            __fsm::Some(__fsm_delay)
        }
    });
    let computed = (!computed.is_empty()).then(|| {
        let (id, [ctx, control]) = (local("__fsm_id"), readable());
        let body = quote!(match #id { #(#computed)* _ => __fsm::Duration::MAX });
        let parameters = [(id, quote!(__fsm::DelayId)), ctx, control];
        Method::new(&quote!(#[inline]), "delay", &parameters, &quote!(__fsm::Duration), &body)
    });
    (fixed, computed.unwrap_or_default())
}

/// The parameters that a closure can read.
fn readable() -> [Parameter; 2] {
    [
        (local("__fsm_ctx"), quote!(&<Self as __fsm_core::FsmKey>::Context<'_>)),
        (local("__fsm_control"), quote!(&__fsm_core::FsmControl<'_, Self>)),
    ]
}

/// A call of `expression`, if it is a closure.
fn asked(expression: &TokenStream, answer: &TokenStream) -> Option<TokenStream> {
    let has_control = closure_parameters(expression)?.len() > 1;
    let ask = if has_control { quote!(ask_with_control) } else { quote!(ask) };
    let (ctx, control, closure) = (local("__fsm_ctx"), local("__fsm_control"), pasted(expression));
    // Clippy would advise a function in place of a closure that only calls one.
    Some(quote!({
        #[allow(clippy::redundant_closure, clippy::redundant_closure_for_method_calls)]
        let __fsm_answer = __fsm::#ask::<Self, __fsm::#answer>(#ctx, #control, #closure);
        __fsm_answer
    }))
}

/// Every cooldown with the number of its state, in chart order.
pub fn cooldowns<'a>(Chart(states): &'a Chart) -> impl Iterator<Item = (Literal, &'a TokenStream)> {
    let numbered = states.iter().enumerate();
    numbered
        .filter_map(|(at, it)| Some((Literal::usize_unsuffixed(at), it.node.cooldown.as_ref()?)))
}

/// Every rule with its owner and its number.
pub fn rules<'a>(Chart(states): &'a Chart) -> impl Iterator<Item = (usize, Literal, &'a Rule)> {
    let owned = states
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.node.rules.iter().map(move |rule| (at, rule)));
    owned.enumerate().map(|(id, (owner, rule))| (owner, Literal::usize_unsuffixed(id), rule))
}
