//! A JSON Schema of the format, with a game's own pieces, for a designer's editor.
//!
//! An editor that meets a failed `anyOf` marks the whole value, and lists what is wrong with each alternative. So the forms
//! of a value are joined by [`either`], which lets its type pick one.

use serde_json::{Map, Value, json};

use crate::format::{self, Holds, Keys};
use crate::key::BrainTypes;
use crate::parameters::{Named, Plain, Range, Shape};
use crate::registry::{FINISH, OfferKind, Registry};
use crate::syntax::NEWEST_VERSION;

impl<G: BrainTypes> Registry<G> {
    /// A JSON Schema (draft 7) of brain files with these pieces. With it, an editor completes names, shows
    /// descriptions and underlines typos.
    ///
    /// It accepts more than loads: it cannot know a file's states, vars or memories, or read a condition.
    #[must_use]
    pub fn schema(&self) -> String {
        let own = self.values.offers().map(|it| (it.name(), it.description().unwrap_or_default()));
        let built_in = self.built_ins().filter(|it| it.kind == OfferKind::Value);
        let values = own.chain(built_in.map(|it| (it.name, it.description)));
        let values: Vec<_> = values.map(|(name, words)| format!("- `{name}` {words}")).collect();
        let condition = format!(
            "A condition, such as \"time > 2 and not (visits < 3)\". Beside memories, its numbers are:\n{}",
            values.join("\n")
        );
        let base = || described(names(&["..."]), "The base's list.");
        let action = [self.calls(OfferKind::Action), vec![base(), var()]].concat();
        let others = vec![described(text(), &condition), json!({ "type": "boolean" })];
        let decision = [self.calls(OfferKind::Decision), others].concat();
        let message = [self.calls(OfferKind::Message), vec![var()]].concat();
        let transition = vec![table(format::TRANSITION, &[]), base(), var()];

        let mut schema = table(format::FILE, &["version"]);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = "A brain".into();
        schema["x-tombi-toml-version"] = "v1.1.0".into();
        for (name, forms) in [
            ("action", action),
            ("decision", decision),
            ("message", message),
            ("transition", transition),
        ] {
            let list = json!({ "type": "array", "items": reference(name) });
            schema["definitions"][format!("{name}s")] =
                either(&[forms.clone(), vec![list]].concat());
            schema["definitions"][name] = either(&forms);
        }
        format!("{schema:#}")
    }

    /// The ways to write a use of a piece of this kind.
    fn calls(&self, kind: OfferKind) -> Vec<Value> {
        let (mut bare, mut with_parameters) = (Vec::new(), Vec::new());
        for offer in self.offers().filter(|it| it.kind() == kind) {
            let usage = format!("`{offer}`");
            let words = offer.description().map_or(usage.clone(), |it| format!("{it}\n\n{usage}"));
            bare.extend(offer.needs_nothing.then(|| described(names(&[offer.name()]), &words)));
            with_parameters.push((offer.name(), described(parameter(&offer.shape), &words)));
        }
        for it in self.built_ins().filter(|it| it.kind == kind) {
            let parameters = match (kind, it.name) {
                (_, FINISH) => {
                    bare.push(described(names(&[FINISH]), it.description));
                    continue;
                }
                (OfferKind::Action, _) => or_var(vec![map_of(&either(&[number(), text()]))]),
                (_, "in") => text(),
                _ => reference(&format!("{kind}s")),
            };
            with_parameters.push((it.name, described(parameters, it.description)));
        }
        let mut table = object(with_parameters);
        (table["minProperties"], table["maxProperties"]) = (1.into(), 1.into());
        [table].into_iter().chain(bare).collect()
    }
}

fn table(keys: Keys, required: &[&str]) -> Value {
    let keys = keys.iter().copied().flatten();
    let mut table =
        object(keys.map(|key| (key.name, described(value(key.holds), key.description))));
    if !required.is_empty() {
        table["required"] = required.into();
    }
    table
}

fn value(holds: Holds) -> Value {
    let vars = || map_of(&true.into());
    match holds {
        Holds::Version => json!({ "type": "number", "minimum": 1, "maximum": NEWEST_VERSION }),
        Holds::Flag => parameter(&Shape::Plain(Plain::Boolean)),
        Holds::Number => or_var(vec![json!({ "type": "number", "minimum": 0 })]),
        Holds::Share => or_var(vec![json!({ "type": "number", "minimum": 0, "maximum": 1 })]),
        Holds::Signed => or_var(vec![number()]),
        Holds::Text => text(),
        Holds::Texts => list_of(vec![text()]),
        Holds::Times => list_of(vec![time()]),
        Holds::OneOf(all) => or_var(vec![names(all)]),
        Holds::Time => time(),
        Holds::Vars => vars(),
        Holds::Memories => {
            or_var(vec![map_of(&or_var(vec![number(), table(format::MEMORY, &[])]))])
        }
        Holds::Include => {
            either(&[text(), object([("file", text()), ("vars", or_var(vec![vars()]))])])
        }
        Holds::Anywhere => or_var(vec![table(format::ANYWHERE, &[])]),
        Holds::States => list_of(vec![table(format::STATE, &["name"]), var()]),
        Holds::Actions => reference("actions"),
        Holds::Transitions => reference("transitions"),
        Holds::Decision => reference("decision"),
        Holds::Message => reference("message"),
        Holds::Choices => list_of(vec![table(format::CHOICE, &[]), var()]),
    }
}

fn parameter(shape: &Shape) -> Value {
    forms(shape).map_or(json!({}), or_var)
}

/// `None` if it can be anything.
fn forms(shape: &Shape) -> Option<Vec<Value>> {
    let named = |named: &Named| object(named.iter().map(|(name, shape)| (*name, parameter(shape))));
    let nothing = || json!({ "type": "object", "maxProperties": 0 });
    Some(match shape {
        Shape::Unknown(_) | Shape::Enum { takes_others: true, .. } => return None,
        Shape::Plain(Plain::Text) | Shape::State | Shape::Memory => vec![text()],
        Shape::Nothing => vec![nothing()],
        Shape::Time => {
            let mut table = object([("secs", number()), ("nanos", number())]);
            table["required"] = json!(["secs", "nanos"]);
            vec![time(), table]
        }
        Shape::Plain(Plain::Boolean) => vec![json!({ "type": "boolean" })],
        Shape::Plain(Plain::F32 | Plain::F64) => vec![number()],
        &Shape::Plain(Plain::Whole(Range(least, most))) => {
            let (least, most) = (i64::try_from(least).ok(), u64::try_from(most).ok());
            let limits = [("minimum", least.map(Value::from)), ("maximum", most.map(Value::from))];
            let limits =
                limits.into_iter().filter_map(|(key, limit)| Some((key.to_owned(), limit?)));
            vec![limits.chain([("type".into(), "integer".into())]).collect::<Map<_, _>>().into()]
        }
        Shape::Optional(inner) => {
            let mut forms = forms(inner)?;
            // A table that needs no key can be empty already.
            if !forms.iter().any(|it| it["type"] == "object" && it.get("required").is_none()) {
                forms.push(nothing());
            }
            forms
        }
        Shape::List(item) => vec![json!({ "type": "array", "items": parameter(item) })],
        Shape::Tuple(length) => {
            vec![json!({ "type": "array", "minItems": length, "maxItems": length })]
        }
        Shape::Table(item) => vec![map_of(&parameter(item))],
        Shape::Struct(fields) => vec![named(fields), json!({ "type": "array" })],
        Shape::Enum { variants, .. } => {
            let bare: Vec<_> =
                variants.iter().filter(|it| it.1 == Shape::Nothing).map(|it| it.0).collect();
            (!bare.is_empty()).then(|| names(&bare)).into_iter().chain([named(variants)]).collect()
        }
    })
}

/// Accepts what any of `forms` does. Each has one `type`, and all its other keywords but `enum` ignore the other types.
fn either(forms: &[Value]) -> Value {
    let mut types: Vec<_> = forms.iter().map(|it| it["type"].clone()).collect();
    types.sort_by_key(Value::to_string);
    types.dedup();
    let mut joined = Map::new();
    let mut rivals = Vec::new();
    for kind in &types {
        let own: Vec<_> = forms.iter().filter(|it| it["type"] == *kind).cloned().collect();
        match &own[..] {
            [Value::Object(only)] if !only.contains_key("enum") => joined.extend(only.clone()),
            _ => {
                let alternatives = [own, vec![json!({ "not": { "type": kind } })]].concat();
                rivals.push(json!({ "anyOf": alternatives }));
            }
        }
    }
    joined.insert("type".into(), types.into());
    match &mut rivals[..] {
        [] => None,
        [only] => joined.insert("anyOf".into(), only["anyOf"].take()),
        _ => joined.insert("allOf".into(), rivals.into()),
    };
    joined.into()
}

fn object<'k>(properties: impl IntoIterator<Item = (&'k str, Value)>) -> Value {
    let properties: Map<_, _> =
        properties.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn map_of(item: &Value) -> Value {
    json!({ "type": "object", "additionalProperties": item })
}

/// One item may be written without the brackets.
fn list_of(mut forms: Vec<Value>) -> Value {
    forms.push(json!({ "type": "array", "items": either(&forms) }));
    either(&forms)
}

fn or_var(mut forms: Vec<Value>) -> Value {
    forms.extend((!forms.contains(&text()) && !forms.contains(&time())).then(var));
    either(&forms)
}

/// Draft 7 ignores whatever stands beside a `$ref`.
fn described(schema: Value, description: &str) -> Value {
    let mut schema =
        if schema.get("$ref").is_some() { json!({ "allOf": [schema] }) } else { schema };
    schema["description"] = description.into();
    schema
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn text() -> Value {
    json!({ "type": "string" })
}

fn number() -> Value {
    json!({ "type": "number" })
}

fn names(names: &[&str]) -> Value {
    json!({ "type": "string", "enum": names })
}

/// Editors disagree on classes of letters, so a name is known by what it lacks.
fn var() -> Value {
    json!({ "type": "string", "pattern": "^\\$[^$ ]+$" })
}

/// It ends in a unit, unless it is zero or a var.
fn time() -> Value {
    json!({ "type": "string", "pattern": "^(0|\\$.+|[0-9. ]+[^0-9.,]+.*)$" })
}
