//! A use of a registered name: `"name"`, or `{ name = parameters }`.

use std::fmt::{self, Display};
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::items;
use super::{Report, Value};
use crate::formula::{Formula, Test};
use crate::key::BrainTypes;
use crate::registry::{Catalog, Registry};

/// It displays as a label, such as `near(range = 2)`.
pub(super) struct Call<'a> {
    pub name: &'a str,
    pub span: Range<usize>,
    pub parameters: Option<&'a Value<'a>>,
}

impl<'a> Call<'a> {
    pub fn read(value: &'a Value<'a>, report: &mut Report<'_>) -> Option<Self> {
        match value.get_ref() {
            DeValue::String(name) => Some(Self { name, span: value.span(), parameters: None }),
            DeValue::Table(table) if table.len() == 1 => table.iter().next().map(|(key, value)| {
                Self { name: key.get_ref(), span: key.span(), parameters: Some(value) }
            }),
            _ => report.refuse(
                value.span(),
                "expected one name, as `\"name\"` or `{ name = { parameter = value } }`",
            ),
        }
    }

    /// Looks the name up on `catalog`, one of those of `registry`, and checks the parameters.
    pub fn build<T>(
        &self,
        catalog: &Catalog<T>,
        built_in: &[&str],
        registry: &Registry<impl BrainTypes>,
        report: &mut Report<'_>,
    ) -> Option<T> {
        let Self { name, span, .. } = self;
        if let Some((_, build)) = catalog.entries.get(*name) {
            let nothing = Spanned::new(span.clone(), DeValue::Table(DeTable::new()));
            return build(self.parameters.unwrap_or(&nothing), report);
        }
        if let Some(other) = registry.offers().find(|offer| offer.name() == *name) {
            let (wanted, found) = (catalog.kind, other.kind());
            let message = format!("there is no {wanted} `{name}`, only the {found} of that name");
            return report.refuse(span.clone(), message);
        }
        let known = catalog.entries.keys().map(String::as_str).chain(built_in.iter().copied());
        report.unknown(span.clone(), catalog.kind, name, known);
        None
    }
}

impl<G: BrainTypes> Formula<G> {
    pub fn read(
        value: &Value<'_>,
        catalog: &Catalog<Test<G>>,
        registry: &Registry<impl BrainTypes>,
        report: &mut Report<'_>,
    ) -> Option<Self> {
        const BUILT_IN: [&str; 3] = ["not", "all", "any"];
        let call = Call::read(value, report)?;
        if !BUILT_IN.contains(&call.name) || catalog.entries.contains_key(call.name) {
            let test = call.build(catalog, &BUILT_IN, registry, report)?;
            return Some(Self::Decision { label: call.to_string(), test });
        }
        // All are read before any failure counts, so that each reports its own mistakes.
        let read = |part| Self::read(part, catalog, registry, report);
        let parts: Vec<_> = items(call.parameters).iter().map(read).collect();
        let mut parts: Vec<_> = parts.into_iter().collect::<Option<_>>()?;
        Some(match (call.name, parts.len()) {
            ("not", 1) => parts.pop()?.negated(),
            ("all", 1..) => Self::All(parts),
            ("any", 1..) => Self::Any(parts),
            ("not", _) => {
                return report.refuse(call.span, "`not` takes one name: `{ not = \"name\" }`");
            }
            (name, _) => {
                let message = format!("`{name}` takes a list: `{{ {name} = [\"one\", \"two\"] }}`");
                return report.refuse(call.span, message);
            }
        })
    }
}

impl Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parameters.map(Spanned::get_ref) {
            None => f.write_str(self.name),
            Some(DeValue::Table(table)) => write!(f, "{}({})", self.name, spell_entries(table)),
            Some(value) => write!(f, "{}({})", self.name, spell(value)),
        }
    }
}

/// A value as TOML, whatever its layout in the file.
fn spell(value: &DeValue<'_>) -> String {
    match value {
        DeValue::String(text) => format!("{text:?}"),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.as_str().trim_end_matches(".0").into(),
        DeValue::Boolean(value) => value.to_string(),
        DeValue::Datetime(moment) => moment.to_string(),
        DeValue::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| spell(item.get_ref())).collect();
            format!("[{}]", items.join(", "))
        }
        DeValue::Table(table) => format!("{{ {} }}", spell_entries(table)),
    }
}

fn spell_entries(table: &DeTable<'_>) -> String {
    let entries = table.iter().map(|(key, value)| format!("{key} = {}", spell(value.get_ref())));
    let mut entries: Vec<_> = entries.collect();
    entries.sort();
    entries.join(", ")
}
