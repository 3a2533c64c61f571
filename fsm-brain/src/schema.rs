//! A JSON Schema of the format, with a game's own pieces, for a designer's editor.

use serde_json::{Map, Value, json};

use crate::format::{self, FINISH, Holds, Keys};
use crate::key::BrainTypes;
use crate::parameters::{Named, Plain, Range, Shape};
use crate::registry::{Offer, OfferKind, Registry};
use crate::syntax::NEWEST_VERSION;

const JOINS: [(&str, &str); 3] = [
    ("not", "Holds if this one does not."),
    ("all", "Holds if all of these do."),
    ("any", "Holds if any of these does."),
];

impl<G: BrainTypes> Registry<G> {
    /// A JSON Schema (draft 7) of brain files with these pieces. With it, an editor completes names, shows
    /// descriptions and underlines typos.
    ///
    /// It accepts more than loads: it cannot know a file's states or vars, or read a condition.
    #[must_use]
    pub fn schema(&self) -> String {
        let pieces = |kind, built_in| call(self.offers().filter(|it| it.kind() == kind), built_in);
        let joins =
            |of| JOINS.map(|(name, text)| (name, described(list_of(reference(of)), text))).to_vec();
        let is_in = ("in", described(text(), "Holds if this state is active."));
        let values = self
            .values
            .offers()
            .map(|it| format!("\n- `{}` {}", it.name(), it.description().unwrap_or_default()));
        let condition = format!(
            "A condition, such as \"time > 2 and not (visits < 3)\". Beside `time` and `visits`, its numbers are:{}",
            values.collect::<String>()
        );

        let mut action = pieces(OfferKind::Action, Vec::new());
        action.push(described(json!({ "enum": ["..."] }), "The base's list."));
        if !self.actions.entries.contains_key(FINISH) {
            action.push(described(
                json!({ "enum": [FINISH] }),
                "Goes to the `done` of this state or a parent.",
            ));
        }
        let mut decision = pieces(OfferKind::Decision, [joins("decision"), vec![is_in]].concat());
        decision.extend([described(text(), &condition), json!({ "type": "boolean" })]);

        let mut schema = table(format::FILE, &["version"]);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = "A brain".into();
        schema["definitions"] = json!({
            // Editors disagree on classes of letters, so a name is known by what it lacks.
            "var": { "type": "string", "pattern": "^\\$[^$ ]+$" },
            "action": or_var(action),
            "decision": { "anyOf": decision },
            "message": or_var(pieces(OfferKind::Message, joins("message"))),
            "transition": or_var(vec![table(format::TRANSITION, &[]), json!({ "enum": ["..."] })]),
        });
        format!("{schema:#}")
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
    match holds {
        Holds::Version => json!({ "type": "number", "minimum": 1, "maximum": NEWEST_VERSION }),
        Holds::Flag => parameter(&Shape::Plain(Plain::Boolean)),
        Holds::Number => or_var(vec![json!({ "type": "number", "minimum": 0 })]),
        Holds::Text => text(),
        Holds::Texts => list_of(text()),
        Holds::Times => list_of(time()),
        Holds::OneOf(names) => or_var(vec![json!({ "enum": names })]),
        Holds::Time => time(),
        Holds::Vars => json!({ "type": "object" }),
        Holds::Include => {
            let vars = or_var(vec![value(Holds::Vars)]);
            json!({ "anyOf": [text(), object([("file", text()), ("vars", vars)])] })
        }
        Holds::Anywhere => or_var(vec![table(format::ANYWHERE, &[])]),
        Holds::States => list_of(or_var(vec![table(format::STATE, &["name"])])),
        Holds::Actions => list_of(reference("action")),
        Holds::Transitions => list_of(reference("transition")),
        Holds::Decision => reference("decision"),
        Holds::Message => reference("message"),
        Holds::Choices => list_of(or_var(vec![table(format::CHOICE, &[])])),
    }
}

/// The ways to write a use of one of `offers`, which hide any of `built_in` with the same name.
fn call<'o>(
    offers: impl Iterator<Item = &'o Offer>,
    built_in: Vec<(&'o str, Value)>,
) -> Vec<Value> {
    let (mut bare, mut with_parameters) = (Vec::new(), built_in);
    for offer in offers {
        let usage = format!("`{offer}`");
        let words = offer.description().map_or(usage.clone(), |it| format!("{it}\n\n{usage}"));
        if offer.needs_nothing {
            bare.push(described(json!({ "enum": [offer.name()] }), &words));
        }
        with_parameters.push((offer.name(), described(parameter(&offer.shape), &words)));
    }
    let mut table = object(with_parameters);
    (table["minProperties"], table["maxProperties"]) = (1.into(), 1.into());
    [table].into_iter().chain(bare).collect()
}

fn parameter(shape: &Shape) -> Value {
    let named = |named: &Named| object(named.iter().map(|(name, shape)| (*name, parameter(shape))));
    let nothing = || json!({ "type": "object", "maxProperties": 0 });
    or_var(match shape {
        Shape::Unknown(_) | Shape::Enum { takes_others: true, .. } => return json!({}),
        Shape::Plain(Plain::Text) | Shape::State => return text(),
        Shape::Nothing => vec![nothing()],
        Shape::Time => vec![time(), json!({ "type": "object", "required": ["secs", "nanos"] })],
        Shape::Plain(Plain::Boolean) => vec![json!({ "type": "boolean" })],
        Shape::Plain(Plain::F32 | Plain::F64) => vec![json!({ "type": "number" })],
        &Shape::Plain(Plain::Whole(Range(least, most))) => {
            let (least, most) = (i64::try_from(least).ok(), u64::try_from(most).ok());
            let limits = [("minimum", least.map(Value::from)), ("maximum", most.map(Value::from))];
            let limits =
                limits.into_iter().filter_map(|(key, limit)| Some((key.to_owned(), limit?)));
            vec![limits.chain([("type".into(), "integer".into())]).collect::<Map<_, _>>().into()]
        }
        Shape::Optional(inner) => vec![parameter(inner), nothing()],
        Shape::List(item) => vec![json!({ "type": "array", "items": parameter(item) })],
        Shape::Tuple(length) => {
            vec![json!({ "type": "array", "minItems": length, "maxItems": length })]
        }
        Shape::Table(item) => {
            vec![json!({ "type": "object", "additionalProperties": parameter(item) })]
        }
        Shape::Struct(fields) => vec![named(fields), json!({ "type": "array" })],
        Shape::Enum { variants, .. } => {
            let bare: Vec<_> =
                variants.iter().filter(|it| it.1 == Shape::Nothing).map(|it| it.0).collect();
            (!bare.is_empty())
                .then(|| json!({ "enum": bare }))
                .into_iter()
                .chain([named(variants)])
                .collect()
        }
    })
}

fn object<'k>(properties: impl IntoIterator<Item = (&'k str, Value)>) -> Value {
    let properties: Map<_, _> =
        properties.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// One item may be written without the brackets.
fn list_of(item: Value) -> Value {
    let forms = [json!({ "type": "array", "items": item }), item];
    json!({ "anyOf": forms })
}

fn or_var(mut forms: Vec<Value>) -> Value {
    forms.push(reference("var"));
    json!({ "anyOf": forms })
}

/// Draft 7 ignores whatever stands beside a `$ref`.
fn described(schema: Value, description: &str) -> Value {
    let mut schema =
        if schema.get("$ref").is_some() { json!({ "anyOf": [schema] }) } else { schema };
    schema["description"] = description.into();
    schema
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn text() -> Value {
    json!({ "type": "string" })
}

/// It ends in a unit, unless it is zero or a var.
fn time() -> Value {
    json!({ "type": "string", "pattern": "^(0|\\$.+|[0-9. ]+[^0-9.,]+.*)$" })
}
