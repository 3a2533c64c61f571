//! What a rule's code can see: its variant's fields, and for a target the parameters of the rule's closures.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::expand::local;
use super::{Destination, Node, Rule};
use crate::tokens::{closure_parameters, generated, split_closure, variable_in, variables_of};

impl Node<'_> {
    pub(super) fn has_fields(&self) -> bool {
        !self.fields.is_empty()
    }

    /// Each of its named fields that `code` has as a variable, with that token.
    pub(super) fn fields_in(&self, code: &TokenStream) -> Vec<(&Ident, Ident)> {
        let names = self.fields.iter().filter_map(|field| field.ident.as_ref());
        names.filter_map(|name| Some((name, variable_in(code, name)?))).collect()
    }

    /// Whether a delay or a condition has to be worked out for each visit.
    pub(super) fn is_read_by(&self, code: &TokenStream) -> bool {
        !self.fields_in(code).is_empty()
    }
}

impl Rule {
    /// All of it that may name a field.
    pub(super) fn code(&self) -> TokenStream {
        let fields = self.target.destination().and_then(|it| it.fields.as_ref());
        self.expressions().chain([fields.to_token_stream()]).collect()
    }

    /// The parameters of each of its closures.
    pub(super) fn parameters(&self) -> impl Iterator<Item = Vec<TokenStream>> {
        let closures = self.expressions().chain(self.target_closure.clone());
        closures.filter_map(|closure| closure_parameters(&closure))
    }
}

/// Binds those fields of the state `number` that `code` names. Its visit always has them, so `otherwise` is never returned.
pub fn own_fields(
    node: &Node,
    number: usize,
    code: &TokenStream,
    otherwise: &TokenStream,
) -> TokenStream {
    let (fields, variables): (Vec<_>, Vec<_>) = node.fields_in(code).into_iter().unzip();
    if fields.is_empty() {
        return TokenStream::new();
    }
    let (variant, control) = (generated(node.name), local("__fsm_control"));
    let (fields, number) = (fields.into_iter().map(generated), Literal::usize_unsuffixed(number));
    quote! {
        let __fsm::Some(Self::#variant { #(#fields: #variables,)* .. }) = __fsm::own_fields(#control, __fsm::StateId::of(#number))
        else { return #otherwise };
        #(let _ = &#variables;)*
    }
}

/// The fields of the target of `rule`, as an `Option`.
pub fn target_fields(rule: &Rule) -> TokenStream {
    let Some(value) = rule.target.destination().and_then(Destination::value) else {
        return quote!(__fsm::None);
    };
    let arguments = [local("__fsm_ctx"), local("__fsm_control")];
    let (parameters, arguments): (Vec<_>, Vec<_>) =
        rule.parameters().flat_map(|it| it.into_iter().zip(&arguments)).unzip();
    let uses = parameters.iter().map(use_of);
    quote!({
        #(let #parameters = #arguments; #uses)*
        __fsm::Some(#value)
    })
}

/// `closure`, with no warning for a parameter that only the target of `rule` reads.
pub fn sharing_parameters(rule: &Rule, closure: &TokenStream) -> TokenStream {
    let Some((value, (head, body))) =
        rule.target.destination().and_then(Destination::value).zip(split_closure(closure))
    else {
        return closure.clone();
    };
    let variables =
        closure_parameters(closure).into_iter().flatten().flat_map(|it| variables_of(&it));
    let shared: Vec<_> = variables.filter(|it| variable_in(&value, it).is_some()).collect();
    if shared.is_empty() { closure.clone() } else { quote!(#head { #(let _ = &#shared;)* #body }) }
}

/// Keeps a parameter from counting as unused. A crate may forbid the `allow` for that.
fn use_of(parameter: &TokenStream) -> TokenStream {
    let variables = variables_of(parameter);
    quote!(#(let _ = &#variables;)*)
}

impl Destination {
    /// `None` if it gives no fields.
    pub(super) fn value(&self) -> Option<TokenStream> {
        let (name, fields) = (generated(&self.name), self.fields.as_ref()?);
        Some(quote_spanned!(Span::call_site().located_at(name.span())=> Self::#name #fields))
    }
}
