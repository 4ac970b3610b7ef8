//! Choosing lots by what is known of them.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Lot, Plan, Power};
use crate::wording::listed;

/// A fact that lots can be chosen, grouped and coloured by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Facet {
    Power,
    Kind,
    Lot,
    Shipper,
    Imdg,
    Load,
    Discharge,
}

impl Facet {
    pub const ALL: [Self; 7] =
        [Self::Discharge, Self::Load, Self::Power, Self::Shipper, Self::Kind, Self::Imdg, Self::Lot];

    pub fn name(self) -> &'static str {
        match self {
            Self::Power => "Power",
            Self::Kind => "Kind",
            Self::Lot => "Lot",
            Self::Shipper => "Shipper",
            Self::Imdg => "IMDG class",
            Self::Load => "Load port",
            Self::Discharge => "Discharge port",
        }
    }

    pub fn of(self, lot: &Lot) -> Option<&str> {
        match self {
            Self::Power => lot.power.map(Power::name),
            Self::Kind => lot.kind.as_deref(),
            Self::Lot => Some(&lot.id),
            Self::Shipper => lot.shipper.as_deref(),
            Self::Imdg => lot.imdg.as_deref(),
            Self::Load => lot.load.as_deref(),
            Self::Discharge => lot.discharge.as_deref(),
        }
    }

    /// The values that there are to choose from in a plan, each once whatever its case. Ports are in calling order.
    pub fn values(self, plan: &Plan) -> Vec<&str> {
        let of_lots = plan.lots.iter().filter_map(|lot| self.of(lot));
        match self {
            Self::Load | Self::Discharge => plan.ports.iter().map(|port| port.id.as_str()).collect(),
            Self::Power => Power::ALL.map(Power::name).into(),
            Self::Lot => of_lots.collect(),
            Self::Kind | Self::Shipper | Self::Imdg => {
                of_lots.unique_by(|value| value.to_lowercase()).sorted_by_key(|value| value.to_lowercase()).collect()
            }
        }
    }
}

/// The lots that have one of the values listed for each facet, apart from case. With none listed, all lots.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector(BTreeMap<Facet, Values>);

/// As they were typed, by their lower case. Never empty.
type Values = BTreeMap<String, String>;

impl Selector {
    pub fn of(facet: Facet, values: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut selector = Self::default();
        for value in values {
            selector.add(facet, value.into());
        }
        selector
    }

    pub fn takes_all(&self) -> bool {
        self.0.is_empty()
    }

    pub fn values(&self, facet: Facet) -> impl Iterator<Item = &String> {
        self.0.get(&facet).into_iter().flat_map(Values::values)
    }

    pub fn lists(&self, facet: Facet, value: &str) -> bool {
        self.0.get(&facet).is_some_and(|values| values.contains_key(&value.to_lowercase()))
    }

    pub fn add(&mut self, facet: Facet, value: String) {
        self.0.entry(facet).or_default().insert(value.to_lowercase(), value);
    }

    pub fn remove(&mut self, facet: Facet, value: &str) {
        if let Some(values) = self.0.get_mut(&facet) {
            values.remove(&value.to_lowercase());
        }
        self.0.retain(|_, values| !values.is_empty());
    }

    /// Each value takes the name that `new_name` gives it, if any.
    pub(super) fn rename(&mut self, facet: Facet, new_name: impl Fn(&str) -> Option<String>) {
        for (key, value) in self.0.remove(&facet).unwrap_or_default() {
            self.add(facet, new_name(&key).unwrap_or(value));
        }
    }

    pub fn matches(&self, lot: &Lot) -> bool {
        self.0.keys().all(|&facet| facet.of(lot).is_some_and(|value| self.lists(facet, value)))
    }

    /// "electric cargo of Alpha for ESBCN or BEZEE".
    pub fn describe(&self) -> String {
        let any_of = |facet: Facet| listed(self.values(facet), "or");
        let mut words = Vec::new();
        for facet in [Facet::Power, Facet::Kind] {
            words.extend(self.0.contains_key(&facet).then(|| any_of(facet).to_lowercase()));
        }
        words.push(if self.takes_all() { "all cargo" } else { "cargo" }.to_owned());
        let leads = [
            (Facet::Lot, "of lot"),
            (Facet::Shipper, "of"),
            (Facet::Imdg, "of IMDG class"),
            (Facet::Load, "from"),
            (Facet::Discharge, "for"),
        ];
        for (facet, lead) in leads {
            words.extend(self.0.contains_key(&facet).then(|| format!("{lead} {}", any_of(facet))));
        }
        words.join(" ")
    }
}
