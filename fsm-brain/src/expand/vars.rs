//! Which vars a file has, and how large it is with each of them replaced.

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

use super::node::{Extent, Node, Scope, Span, Var, is_var_name, var_name};
use super::report::Report;
use crate::files::{MAX_BYTES, MAX_MEBIBYTES};
use crate::format;
use crate::syntax::{Entry, Kind, MAX_NESTING};

/// What a value counts as beside its own text: its quotes, its comma and so on. It also bounds how many
/// values there are to visit.
const OVERHEAD: usize = 4;

/// Any text of a part may be a state's name, which is spelled out with its host's. Up to this length, a host's name
/// counts once for each state. What is longer counts for each text.
const SHORT_PREFIX: usize = 64;

/// How large the expanded brain is so far.
#[derive(Default)]
pub(crate) struct Budget {
    bytes: usize,
}

impl Budget {
    pub(super) fn with(bytes: usize) -> Self {
        Self { bytes }
    }

    /// `None` once it is too large.
    pub fn spend(&mut self, bytes: usize, span: &Span<'_>, report: &mut Report) -> Option<()> {
        let was_within = !self.is_spent();
        self.bytes = self.bytes.saturating_add(bytes);
        if was_within && self.is_spent() {
            let counted = "with its bases, and with its parts and vars at each use";
            report
                .error(span, format_args!("a brain holds at most {MAX_MEBIBYTES} MiB, {counted}"));
        }
        (!self.is_spent()).then_some(())
    }

    pub(super) fn is_spent(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    /// The value of a var that the condition `text` names at `span`.
    pub fn use_var<'a>(
        &mut self,
        text: &Node<'a>,
        name: &str,
        span: &Span<'a>,
        report: &mut Report,
    ) -> Option<Node<'a>> {
        let (bytes, _) = Meter { report, within: Vec::new() }.var(&text.scope, name, span, 0)?;
        self.spend(bytes, span, report)?;
        text.var(name, span.clone())
    }

    /// Counts one use of a file, and checks every var that it names. Only then may its nodes be read.
    pub(super) fn admit(&mut self, file: &Node<'_>, report: &mut Report) -> Option<()> {
        let mut is_sound = true;
        for Entry { key, value, .. } in file.kind.entries() {
            let node = file.written(value);
            let bytes = match &**key {
                "version" | "extends" | "vars" => {
                    Some(value.range.len().max(written_size(&value.kind)))
                }
                _ => Meter { report, within: Vec::new() }
                    .value(node.kind, &node, None)
                    .map(|it| it.0),
            };
            is_sound &= bytes.is_some();
            self.spend(bytes.unwrap_or_else(|| written_size(&value.kind)), &node.span, report)?;
        }
        is_sound.then_some(())
    }
}

fn written_size(kind: &Kind) -> usize {
    OVERHEAD
        + match kind {
            Kind::Text(text) | Kind::Float(text) | Kind::Integer { digits: text, .. } => text.len(),
            Kind::List(items) => items.iter().map(|item| written_size(&item.kind)).sum(),
            _ => kind.entries().iter().map(|it| it.key.len() + written_size(&it.value.kind)).sum(),
        }
}

/// The vars of `files`, which are a file and its bases, the first base first. `given` sets some from outside.
pub(super) fn scope<'a>(
    files: &[Span<'a>],
    prefix: String,
    given: Option<&Node<'a>>,
    report: &mut Report,
) -> Option<Rc<Scope<'a>>> {
    let mut vars = HashMap::new();
    for (level, file) in files.iter().enumerate() {
        let Some(Entry { value, .. }) = file.document.root.kind.entry("vars") else { continue };
        if !matches!(value.kind, Kind::Table(_)) {
            return report
                .refuse(&file.at(value.range.clone()), "expected one section, headed `[vars]`");
        }
        for Entry { key, key_range, value } in value.kind.entries() {
            let span = file.at(key_range.clone());
            if !is_var_name(key) {
                report.error(&span, "a var's name has only letters, digits and `_`");
            } else if !vars.contains_key(&**key)
                && !files.iter().any(|it| it.document.mentions(key))
            {
                if format::FILE.iter().copied().flatten().any(|it| *it.name == **key) {
                    report.error(
                        &span,
                        format_args!(
                            "under `[vars]` this is a var: move `{key}` above the first `[section]`"
                        ),
                    );
                } else if level == 0 {
                    report.warn(&span, format_args!("nothing uses `${key}`: use it, or remove it"));
                } else {
                    report.unknown(&span, "var", key, sorted(&vars));
                    continue;
                }
            }
            vars.insert(&**key, new_var(&value.kind, file.at(value.range.clone()), None));
        }
    }
    if let Some(given) = given {
        for Entry { key, key_range, value } in given.kind.entries() {
            let Node { kind, span, scope } = given.written(value);
            match vars.get_mut(&**key) {
                Some(var) => *var = new_var(kind, span, Some(scope)),
                None => report.unknown(&span.at(key_range.clone()), "var", key, sorted(&vars)),
            }
        }
    }
    let scope = Rc::new(Scope { prefix, vars });
    let mut is_sound = true;
    for name in sorted(&scope.vars) {
        let mut meter = Meter { report, within: Vec::new() };
        is_sound &= meter.var(&scope, name, &scope.vars[name].span, 0).is_some();
    }
    is_sound.then_some(scope)
}

fn new_var<'a>(kind: &'a Kind, span: Span<'a>, setter: Option<Rc<Scope<'a>>>) -> Var<'a> {
    Var { kind, span, setter, extent: Cell::new(Extent::Unknown) }
}

/// It sorts only once it is asked for a name.
fn sorted<'a>(vars: &HashMap<&'a str, Var<'a>>) -> impl Iterator<Item = &'a str> {
    std::iter::once(vars).flat_map(|vars| {
        let mut names: Vec<_> = vars.keys().copied().collect();
        names.sort_unstable();
        names
    })
}

/// Measures without copying, so a var that doubles itself many times over is found out at once.
struct Meter<'r, 'a> {
    report: &'r mut Report,
    /// The vars that are being measured, the outermost first.
    within: Vec<&'a str>,
}

impl<'a> Meter<'_, 'a> {
    /// The bytes and the depth of `kind`, which is `node` or a part of it. `above` is how deep that
    /// lies in vars, if it does.
    fn value(
        &mut self,
        kind: &'a Kind,
        node: &Node<'a>,
        above: Option<usize>,
    ) -> Option<(usize, usize)> {
        if let Some(name) = var_name(node.kind) {
            return self.var(&node.scope, name, &node.span, above.unwrap_or(0));
        }
        let items = if let Kind::List(items) = kind { &**items } else { &[] };
        let entries = kind.entries().iter().map(|it| (it.key.len(), &it.value));
        let long_prefix = node.prefix().len().saturating_sub(SHORT_PREFIX);
        let (mut bytes, mut depth, mut is_sound) = (OVERHEAD, 0, true);
        for (key, value) in items.iter().map(|item| (0, item)).chain(entries) {
            let below = above.map(|above| above + 1);
            let extent = match (&value.kind, var_name(&value.kind)) {
                (_, Some(name)) => self.var(
                    &node.scope,
                    name,
                    &node.span.at(value.range.clone()),
                    below.unwrap_or(0),
                ),
                (Kind::List(_) | Kind::Table(_), _) => self.value(&value.kind, node, below),
                (Kind::Text(_), _) => Some((written_size(&value.kind) + long_prefix, 0)),
                _ => Some((written_size(&value.kind), 0)),
            };
            is_sound &= extent.is_some();
            let (more, inner) = extent.unwrap_or_default();
            (bytes, depth) = (bytes.saturating_add(more).saturating_add(key), depth.max(inner + 1));
        }
        is_sound.then(|| {
            if depth == 0 { (written_size(kind) + long_prefix, 0) } else { (bytes, depth) }
        })
    }

    /// The same for the var `name`, as it is used at `span`.
    fn var(
        &mut self,
        scope: &Rc<Scope<'a>>,
        name: &str,
        span: &Span<'_>,
        above: usize,
    ) -> Option<(usize, usize)> {
        let Some((&name, var)) = scope.vars.get_key_value(name) else {
            if name.starts_with(|it: char| it.is_ascii_digit()) {
                let advice = format!("write `\"$${name}\"` for a text that begins with a dollar");
                return self
                    .report
                    .refuse(span, format_args!("there is no var `{name}`: {advice}"));
            }
            if span
                .document
                .root
                .kind
                .entry("memory")
                .is_some_and(|it| it.value.kind.entry(name).is_some())
            {
                let advice = "it is a memory, which a condition names with no `$`";
                return self
                    .report
                    .refuse(span, format_args!("there is no var `{name}`: {advice}"));
            }
            self.report.unknown(span, "var", name, sorted(&scope.vars));
            return None;
        };
        if let (Extent::Unknown, ..=MAX_NESTING) = (var.extent.get(), above) {
            var.extent.set(Extent::Measuring);
            self.within.push(name);
            let extent = self.value(var.kind, &var.written(scope), Some(above + 1));
            self.within.pop();
            var.extent.set(extent.map_or(Extent::Faulty, |(bytes, depth)| Extent::Known {
                bytes,
                depth: depth + 1,
            }));
        }
        match var.extent.get() {
            Extent::Known { bytes, depth } if above + depth <= MAX_NESTING => Some((bytes, depth)),
            Extent::Faulty => None,
            Extent::Measuring => {
                let circle: Vec<_> =
                    self.within.iter().copied().skip_while(|&it| it != name).collect();
                let circle = circle.join("` names `$");
                self.report.refuse(
                    span,
                    format_args!("a var cannot hold itself: `${circle}` names `${name}`"),
                )
            }
            _ => {
                var.extent.set(Extent::Faulty);
                self.report.refuse(
                    span,
                    format_args!("vars and their brackets nest at most {MAX_NESTING} deep"),
                )
            }
        }
    }
}
