//! The ports that a list names.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::words::plain;
use crate::model::{Limit, Port};

/// Finds a port by its id, or else by any other name that it has.
pub(super) struct PortFinder {
    ports: Vec<Port>,
    by_name: HashMap<String, Vec<usize>>,
}

impl PortFinder {
    pub fn new(ports: impl IntoIterator<Item = Port>) -> Self {
        let ports = ports.into_iter().collect_vec();
        let indexed = || ports.iter().enumerate();
        let mut by_name = indexed()
            .flat_map(|(index, port)| port.other_names().map(move |name| (plain(name), index)))
            .unique()
            .into_group_map();
        by_name.extend(indexed().map(|(index, port)| (plain(&port.id), index)).into_group_map());
        Self { ports, by_name }
    }

    /// The ports that a cell could mean. It may give a port twice over: "Baltimore (USBAL)".
    pub fn candidates(&self, text: &str) -> Vec<&Port> {
        let named = |text: &str| self.by_name.get(&plain(text)).cloned();
        let exact = self.ports.iter().position(|port| port.id == text).map(|index| vec![index]);
        let by_parts = || {
            let parts = text.split([',', '(', ')', '/', '-', '–', '（', '）', '，']).filter_map(named);
            parts
                .chain(text.split_whitespace().filter(|word| word.len() == 5).filter_map(named))
                .flatten()
                .unique()
                .collect()
        };
        exact.or_else(|| named(text)).unwrap_or_else(by_parts).into_iter().map(|index| &self.ports[index]).collect()
    }

    /// The id of the port that a cell names, unless it is empty.
    pub fn find(&self, text: &str) -> Result<Option<String>, String> {
        match self.candidates(text)[..] {
            _ if plain(text).is_empty() => Ok(None),
            [port] => Ok(Some(port.id.clone())),
            [] if self.ports.is_empty() => Err(format!("\"{text}\" is not on the voyage, which has no ports yet")),
            [] => Err(format!(
                "\"{text}\" is not a port of the voyage ({})",
                self.ports.iter().map(|port| &port.id).join(", ")
            )),
            ref several => {
                Err(format!("\"{text}\" could be the port {}", several.iter().map(|port| &port.id).join(" or ")))
            }
        }
    }

    /// The ports of some routes that it does not have, each after those that cargo comes to it from.
    pub fn lacking(&self, routes: impl Iterator<Item = [String; 2]>) -> Vec<Port> {
        let known = Self::new(Port::well_known());
        let port = |text: String| match known.candidates(&text)[..] {
            _ if plain(&text).is_empty() || !self.candidates(&text).is_empty() => None,
            [port] => Some(port.clone()),
            _ => Some(Port::new(text.to_uppercase())),
        };
        let routes = routes.unique().take(10_000).map(|route| route.map(&port)).collect_vec();
        let named = [0, 1].into_iter().flat_map(|end| routes.iter().filter_map(move |route| route[end].as_ref()));
        let mut waiting = named.unique_by(|port| &port.id).take(Limit::PORTS.most).collect_vec();
        let pairs: HashSet<_> =
            routes.iter().filter_map(|[from, to]| Some((&from.as_ref()?.id, &to.as_ref()?.id))).collect();
        let mut ordered = Vec::new();
        while !waiting.is_empty() {
            let is_next = |port: &&Port| !waiting.iter().any(|other| pairs.contains(&(&other.id, &port.id)));
            ordered.push(waiting.remove(waiting.iter().position(is_next).unwrap_or(0)).clone());
        }
        ordered
    }
}
