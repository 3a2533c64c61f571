//! The functions through which the engine tries `on` and `when` rules, and reads delays.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::expand::{local, pasted};
use super::scope::{own_fields, sharing_parameters, target_fields};
use super::{Chart, Node, Rule, Target, Trigger};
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
                fn #name(&self, #(#names: #types),*) -> #output { __FsmEnum::#own(#(#names),*) }
            },
        }
    }

    /// One that tries an owner's rules. `parameter` says which.
    fn search(
        inline: &TokenStream,
        name: &str,
        parameter: Parameter,
        found: &TokenStream,
        body: &TokenStream,
    ) -> Self {
        let (owner, [ctx, control]) = ((local("__fsm_owner"), quote!(__fsm::Owner)), readable());
        let search = (local("__fsm_search"), quote!(&mut impl __fsm::RuleSearch));
        let output = quote!(__fsm::Option<#found>);
        Self::new(inline, name, &[owner, parameter, ctx, control, search], &output, body)
    }
}

pub fn on(chart: &Chart) -> Method {
    let (message, search) = (local("__fsm_message"), local("__fsm_search"));
    let parameter = (message.clone(), quote!(&<__FsmEnum as __fsm_core::FsmEnum>::Message));
    first_match(chart, "on", parameter, |_, rule, id, taken| {
        let Trigger::On(pattern) = &rule.trigger else { return None };
        let (alternatives, guard) = split_pattern(pattern);
        let holds = guard.as_ref().map_or(quote!(true), |guard| guard_holds(rule, guard));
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
            // Inside a macro a pattern that does not parse is one error. Only the guard sees its bindings.
            let guard =
                quote!({ if __fsm::RuleSearch::takes(#search, #id, #holds) { #taken } false });
            quote!(_ = ::core::matches!(#subject, #(#pattern)* if #guard);)
        });
        Some(tests.collect())
    })
}

pub fn when(chart: &Chart) -> Method {
    let search = local("__fsm_search");
    let queues =
        |it: &Rule| matches!((&it.trigger, &it.target), (Trigger::When(_), Target::Queue(..)));
    first_match(
        chart,
        "when",
        (local("__fsm_turn"), quote!(__fsm::Turn)),
        |node, rule, id, taken| {
            let Trigger::When(condition) = &rule.trigger else { return None };
            let holds = condition_holds(node, rule, condition);
            // Only after a rule that queues does a search go on.
            let is_untried = node.rules.iter().any(queues);
            let is_untried =
                is_untried.then(|| quote!(!__fsm::RuleSearch::is_past(#search, #id) &&));
            Some(quote!(if #is_untried __fsm::RuleSearch::takes(#search, #id, #holds) { #taken }))
        },
    )
}

/// The guards of `after`s.
pub fn guards(chart: &Chart) -> Method {
    let arm = |(owner, id, rule): (usize, Literal, &Rule)| {
        let Trigger::After { guard: Some(guard), .. } = &rule.trigger else { return None };
        let node = chart.0[owner].node;
        let (fields, holds) = (
            own_fields(node, owner, guard, &quote!(__fsm::None)),
            condition_holds(node, rule, guard),
        );
        Some(quote!(#id => { #fields #holds }))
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
    Method::search(
        &quote!(#[inline]),
        "after",
        (id, quote!(__fsm::RuleId)),
        &quote!(__fsm::RuleId),
        &body,
    )
}

/// The values of the targets of `after`s and `done`s.
pub fn targets(chart: &Chart) -> Method {
    let arm = |(owner, id, rule): (usize, Literal, &Rule)| {
        let given = rule.target.destination()?.value();
        let given =
            given.filter(|_| matches!(rule.trigger, Trigger::After { .. } | Trigger::Done))?;
        let (fields, value) = (
            own_fields(chart.0[owner].node, owner, &given, &quote!(__fsm::None)),
            target_fields(rule),
        );
        Some(quote!(#id => { #fields #value }))
    };
    let arms: Vec<_> = rules(chart).filter_map(arm).collect();
    if arms.is_empty() {
        return Method::default();
    }
    let (id, [ctx, control]) = (local("__fsm_id"), readable());
    let body = quote!(match #id.0 { #(#arms)* _ => __fsm::None });
    let parameters = [(id, quote!(__fsm::RuleId)), ctx, control];
    Method::new(&quote!(#[inline]), "target", &parameters, &quote!(__fsm::Option<__FsmEnum>), &body)
}

/// A closure, or an expression that reads the bindings of a pattern or a variant's fields.
fn guard_holds(rule: &Rule, guard: &TokenStream) -> TokenStream {
    asked(Some(rule), guard, &quote!(bool)).unwrap_or(quote!(::core::matches!((), () if #guard)))
}

/// The same, or a function of the context.
fn condition_holds(node: &Node, rule: &Rule, condition: &TokenStream) -> TokenStream {
    if is_computed(node, condition) {
        guard_holds(rule, condition)
    } else {
        let (ctx, function, condition) =
            (local("__fsm_ctx"), local("__fsm_holds"), pasted(condition));
        quote!({
            let #function: fn(&<__FsmEnum as __fsm_core::FsmEnum>::Context<'_>) -> __fsm::bool = #condition;
            #function(#ctx)
        })
    }
}

/// Whether an expression is a closure, or names a field.
pub fn is_computed(node: &Node, expression: &TokenStream) -> bool {
    closure_parameters(expression).is_some() || node.is_read_by(expression)
}

/// A function that tries one owner's rules in order; `test` writes the code for a rule of its kind, around what takes it.
fn first_match(
    chart: &Chart,
    name: &str,
    parameter: Parameter,
    test: impl Fn(&Node, &Rule, &TokenStream, &TokenStream) -> Option<TokenStream>,
) -> Method {
    let mut bodies = vec![TokenStream::new(); chart.0.len()];
    for (owner, id, rule) in rules(chart) {
        let id = quote!(__fsm::RuleId(#id));
        let (node, value) = (chart.0[owner].node, target_fields(rule));
        if let Some(test) = test(node, rule, &id, &quote!(return __fsm::Some((#id, #value)))) {
            let fields = own_fields(node, owner, &rule.code(), &quote!(__fsm::None));
            bodies[owner].extend(quote!({ #fields #test }));
        }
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
    Method::search(&inline, name, parameter, &quote!(__fsm::Match<__FsmEnum>), &body)
}

/// The delays of `after`s, cooldowns and `within`s: the key's function for fixed ones, and its rules' for the others.
pub fn delays(chart: &Chart) -> (Option<TokenStream>, Method) {
    let afters = rules(chart).filter_map(|(owner, id, rule)| match &rule.trigger {
        Trigger::After { delay, .. } => {
            Some((owner, Some(rule), quote!(__fsm::DelayId::After(__fsm::RuleId(#id))), delay))
        }
        _ => None,
    });
    let limits = rules(chart).filter_map(|(owner, id, rule)| {
        Some((
            owner,
            Some(rule),
            quote!(__fsm::DelayId::Within(__fsm::RuleId(#id))),
            rule.target.within()?,
        ))
    });
    let cooldowns = cooldowns(chart).map(|(state, delay)| {
        let number = Literal::usize_unsuffixed(state);
        (
            state,
            None,
            quote!(__fsm::DelayId::Cooldown(__fsm_state) if __fsm_state.number() == #number),
            delay,
        )
    });
    let (mut fixed, mut computed) = (Vec::new(), Vec::new());
    for (owner, rule, id, delay) in afters.chain(limits).chain(cooldowns) {
        let node = chart.0[owner].node;
        if is_computed(node, delay) {
            let fields = own_fields(node, owner, delay, &quote!(__fsm::Duration::MAX));
            let delay = asked(rule, delay, &quote!(Duration)).unwrap_or_else(|| pasted(delay));
            computed.push(quote!(#id => { #fields #delay }));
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
        (local("__fsm_ctx"), quote!(&<__FsmEnum as __fsm_core::FsmEnum>::Context<'_>)),
        (local("__fsm_control"), quote!(&__fsm_core::FsmControl<'_, __FsmEnum>)),
    ]
}

/// A call of `expression`, if it is a closure.
fn asked(
    rule: Option<&Rule>,
    expression: &TokenStream,
    answer: &TokenStream,
) -> Option<TokenStream> {
    let has_control = closure_parameters(expression)?.len() > 1;
    let ask = if has_control { quote!(ask_with_control) } else { quote!(ask) };
    let (ctx, control, closure) = (
        local("__fsm_ctx"),
        local("__fsm_control"),
        pasted(&rule.map_or(expression.clone(), |rule| sharing_parameters(rule, expression))),
    );
    // Clippy would advise a function in place of a closure that only calls one.
    Some(quote!({
        #[allow(clippy::redundant_closure, clippy::redundant_closure_for_method_calls)]
        let __fsm_answer = __fsm::#ask::<Self, __fsm::#answer>(#ctx, #control, #closure);
        __fsm_answer
    }))
}

/// Every cooldown with the number of its state, in chart order.
pub fn cooldowns<'a>(Chart(states): &'a Chart) -> impl Iterator<Item = (usize, &'a TokenStream)> {
    states.iter().enumerate().filter_map(|(at, it)| Some((at, it.node.cooldown.as_ref()?)))
}

/// Every rule with its owner and its number.
pub fn rules<'a>(Chart(states): &'a Chart) -> impl Iterator<Item = (usize, Literal, &'a Rule)> {
    let owned = states
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.node.rules.iter().map(move |rule| (at, rule)));
    owned.enumerate().map(|(id, (owner, rule))| (owner, Literal::usize_unsuffixed(id), rule))
}
