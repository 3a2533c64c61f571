//! What serde calls a field, so that a save can hold it under the name of its state.

use quote::quote;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Ident, LitStr, Meta, MetaList, Token};

/// The field's names when it is written and when it is read. A mistake is serde's to report.
pub fn serde_names(field: &Ident, own: &[Attribute], of_struct: &[Attribute]) -> [String; 2] {
    let field = field.unraw().to_string();
    ["serialize", "deserialize"].map(|direction| {
        let by_rule =
            || option(of_struct, "rename_all", direction).map(|rule| renamed(&field, &rule));
        option(own, "rename", direction).or_else(by_rule).unwrap_or_else(|| field.clone())
    })
}

/// The value of `name = ".."`, or of `name(direction = "..")`.
fn option(attributes: &[Attribute], name: &str, direction: &str) -> Option<String> {
    let lists = attributes.iter().filter(|it| it.path().is_ident("serde"));
    let mut lists = lists.filter_map(|it| it.meta.require_list().ok());
    let value = match lists.find_map(|list| item(list, name))? {
        Meta::List(directions) => item(&directions, direction)?,
        both => both,
    };
    let value = &value.require_name_value().ok()?.value;
    // Parsing it again sees through the group that a macro's argument comes in.
    syn::parse2::<LitStr>(quote!(#value)).ok().map(|text| text.value())
}

fn item(list: &MetaList, name: &str) -> Option<Meta> {
    let items = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok()?;
    items.into_iter().find(|item| item.path().is_ident(name))
}

/// serde takes a field to be in snake case already, and changes only ASCII letters.
fn renamed(field: &str, rule: &str) -> String {
    let with_first = |word: &str, change: fn(&char) -> char| -> String {
        word.chars().take(1).map(|first| change(&first)).chain(word.chars().skip(1)).collect()
    };
    let pascal = || -> String {
        field.split('_').map(|word| with_first(word, char::to_ascii_uppercase)).collect()
    };
    match rule {
        "UPPERCASE" | "SCREAMING_SNAKE_CASE" => field.to_ascii_uppercase(),
        "PascalCase" => pascal(),
        "camelCase" => with_first(&pascal(), char::to_ascii_lowercase),
        "kebab-case" => field.replace('_', "-"),
        "SCREAMING-KEBAB-CASE" => field.to_ascii_uppercase().replace('_', "-"),
        _ => field.into(),
    }
}
