//! The ports of a voyage.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::Mass;

/// The names of well-known ports, by UN/LOCODE.
static KNOWN: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("../../assets/ports.txt").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(' ')).collect()
});

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Port {
    pub id: String,
    pub name: Option<String>,
    /// All that is aboard on leaving but cargo and ballast. See [`super::Plan::stores_at`] for a port with none.
    pub stores: Option<Mass>,
    /// The moment of slack tanks, in t·m.
    pub free_surface: Option<f64>,
}

impl Port {
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// From ids with commas, semicolons or arrows between them, or else spaces.
    pub fn list(text: &str) -> Vec<Self> {
        const SEPARATORS: [char; 9] = [',', ';', '>', '\n', '\t', '，', '、', '；', '→'];
        let is_parted = text.contains(SEPARATORS);
        // Two UN/LOCODEs side by side lack a comma; "Le Havre" does not.
        let ids =
            text.split(SEPARATORS).flat_map(|part| match !is_parted || part.split_whitespace().all(could_be_locode) {
                true => part.split_whitespace().collect(),
                false => vec![part.trim()],
            });
        ids.map(Self::new).collect()
    }

    /// As on a paper plan: a well-known UN/LOCODE without its country. Any other five capitals may be a name.
    pub fn short_code(id: &str) -> &str {
        if KNOWN.contains_key(id) { &id[2..] } else { id }
    }

    /// All that a booking list may call it, but for its id.
    pub fn other_names(&self) -> impl Iterator<Item = &str> {
        let is_this = |(code, names): &(&&str, &&str)| {
            code.eq_ignore_ascii_case(&self.id) || names.split(" | ").any(|name| name.eq_ignore_ascii_case(&self.id))
        };
        let known = KNOWN.iter().filter(is_this).flat_map(|(code, names)| names.split(" | ").chain([*code]));
        known.chain(self.name.as_deref()).chain(self.id.get(2..).filter(|_| could_be_locode(&self.id)))
    }

    /// Every well-known port, with its usual name.
    pub fn well_known() -> impl Iterator<Item = Self> {
        KNOWN.iter().map(|(&code, names)| Self { name: names.split(" | ").next().map(Into::into), ..Self::new(code) })
    }
}

fn could_be_locode(id: &str) -> bool {
    id.len() == 5 && id.bytes().all(|byte| byte.is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_codes_are_shortened_and_no_two_alike() {
        assert_eq!(["KRPUS", "BUSAN", "ULSAN", "GENOA"].map(Port::short_code), ["PUS", "BUSAN", "ULSAN", "GENOA"]);
        let short: std::collections::BTreeSet<_> = KNOWN.keys().map(|code| Port::short_code(code)).collect();
        assert_eq!(short.len(), KNOWN.len());
    }

    #[test]
    fn ports_are_parted_by_any_kind_of_comma() {
        for text in ["CNSHA，KRPUS、Le Havre", "CNSHA KRPUS; Le Havre,", "CNSHA → KRPUS > Le Havre"] {
            assert_eq!(Port::list(text), ["CNSHA", "KRPUS", "Le Havre"].map(Port::new), "{text}");
        }
    }
}
