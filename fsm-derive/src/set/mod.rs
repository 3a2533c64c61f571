//! `#[derive(FsmStateSet)]`.

mod expand;
mod serde_names;

use std::collections::HashMap;

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::parse::Parse;
use syn::{Attribute, Data, DataStruct, DeriveInput, Fields, Path, Type};

pub use self::expand::{expand, stub};
use crate::errors::Errors;
use crate::options::{Place, read_options, value, words};

/// The struct as the user wrote it.
pub struct Set<'a> {
    input: &'a DeriveInput,
    key: Option<Path>,
    library: Option<Path>,
    fields: Vec<Field<'a>>,
}

struct Field<'a> {
    name: &'a Ident,
    ty: &'a Type,
    role: Role,
    attributes: &'a [Attribute],
}

enum Role {
    /// The state of the variant that the field is named after.
    Named,
    Variant(Ident),
    Global(Ident),
}

words! {
    Key on Struct: "key = YourEnum",
    Crate on Struct: "crate = path::to::fsm_core",
    Global on Field: "global",
    Variant on Field: "variant = Name",
    Skip on Field: "skip",
}

pub fn parse<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Set<'a> {
    let mut set = Set { input, key: None, library: None, fields: Vec::new() };
    read_options(&input.attrs, Place::Struct, errors, |word: Word, _, input| {
        let option = if word == Word::Key { &mut set.key } else { &mut set.library };
        *option = Some(value(input, Path::parse_mod_style)?);
        Ok(())
    });
    if let Data::Struct(data) = &input.data {
        set.fields.extend(data.fields.iter().filter_map(|it| field(it, errors)));
    }
    set
}

fn field<'a>(field: &'a syn::Field, errors: &mut Errors) -> Option<Field<'a>> {
    let (mut role, mut keywords) = (Some(Role::Named), Vec::new());
    read_options(&field.attrs, Place::Field, errors, |word, keyword, input| {
        role = match word {
            Word::Global => Some(Role::Global(keyword.clone())),
            Word::Variant => Some(Role::Variant(value(input, Ident::parse)?)),
            _ => None,
        };
        keywords.push(keyword.clone());
        Ok(())
    });
    keywords.dedup();
    if let [first, second, ..] = &keywords[..] {
        errors.at(second, format!("a field cannot be both `{first}` and `{second}`: keep one"));
    }
    Some(Field {
        name: field.ident.as_ref()?,
        ty: &field.ty,
        role: role?,
        attributes: &field.attrs,
    })
}

pub fn validate(set: &Set, errors: &mut Errors) {
    let name = &set.input.ident;
    if !matches!(set.input.data, Data::Struct(DataStruct { fields: Fields::Named(_), .. })) {
        let advice = "write a field for each state; the enum of states derives `FsmKey`";
        return errors
            .at(name, format!("`FsmStateSet` goes on a struct with named fields: {advice}"));
    }
    if set.key.is_none() && errors.is_empty() {
        errors.at(name, "the struct does not name its key: add `#[fsm(key = YourEnum)]`");
    }
    let mut claimed = HashMap::new();
    for field in &set.fields {
        let (state, token, what) = match &field.role {
            Role::Named => (Some(field.name.unraw().to_string()), field.name, "this variant"),
            Role::Variant(it) => {
                (Some(heck::AsSnakeCase(it.unraw().to_string()).to_string()), it, "this variant")
            }
            Role::Global(keyword) => (None, keyword, "the global state"),
        };
        // Variants that differ only in case share a snake-case name, and are told apart by `variant`.
        match claimed.insert(state, (token, &field.role)) {
            Some((first, Role::Variant(_)))
                if matches!(field.role, Role::Variant(_)) && first != token => {}
            Some((first, _)) => {
                errors.duplicate(first, token, format!("two fields are {what}: keep one"));
            }
            None => {}
        }
    }
}
