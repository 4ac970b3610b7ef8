//! Findings in words, the same in the window, the terminal and the reports.

use itertools::Itertools;

use super::route::{Blockage, Stop};
use super::{Figures, Finding};
use crate::model::{Plan, Rule, UnitId};
use crate::wording::{counted, decimals, metres, square_metres, thousands};

impl Finding {
    /// The rule's title, with a unit that lies wholly in another told apart from a mere overlap.
    pub fn title(&self) -> &'static str {
        match self.figures {
            Figures::Ground { contained: true, .. } => "Contained",
            _ => self.rule.title(),
        }
    }

    /// "units 17 and 18", "unit 40 and P1".
    pub fn subjects(&self, plan: &Plan) -> String {
        let units = format!("unit{} {}", if self.units.len() == 1 { "" } else { "s" }, name_some(&self.units));
        match (self.lot, &self.with, self.rule) {
            (Some(lot), ..) => format!("{}: {units}", plan.lots[lot].id),
            (_, Some(with), _) => format!("{units} and {with}"),
            (_, _, Rule::Boundary | Rule::Clearance) if self.units.len() == 1 => format!("{units} and the deck edge"),
            _ => units,
        }
    }

    /// The one figure that says most, for a tag on the canvas.
    pub fn brief(&self) -> String {
        match &self.figures {
            Figures::Ground { area, .. } => square_metres(*area),
            Figures::Gap(gap) => format!("{} of {}", decimals(gap.actual), metres(gap.required)),
            Figures::Blocked(_) => counted(self.units.len(), "unit"),
            Figures::Limit { .. } if self.rule == Rule::Overbooked => format!("{} too many", self.units.len()),
            Figures::Limit { actual, limit } => {
                format!("{} > {}", self.limit_figure(*actual), self.limit_figure(*limit))
            }
        }
    }

    pub fn details(&self, plan: &Plan) -> String {
        match &self.figures {
            Figures::Blocked(Blockage { blockers, stop, is_loading }) => {
                let port = self.port.map_or("", |port| &plan.ports[port].id);
                let cause = (*stop != Stop::Cargo || blockers.is_empty()).then(|| stop.describe(plan));
                let shift = (!blockers.is_empty()).then(|| format!("shift {}", name_some(blockers)));
                let (count, verb) =
                    (counted(self.units.len(), "unit"), if *is_loading { "loaded" } else { "discharged" });
                format!("{count} cannot be {verb} at {port}: {}", cause.into_iter().chain(shift).join("; "))
            }
            Figures::Ground { area, depth, contained } => {
                let note = match self.rule {
                    Rule::Boundary => " off the deck",
                    _ if *contained => ", one wholly inside the other",
                    _ => "",
                };
                format!("{}{note}, {} deep", square_metres(*area), metres(*depth))
            }
            Figures::Gap(gap) => {
                format!("{} at the {}, {} required", metres(gap.actual), gap.side.name(), metres(gap.required))
            }
            Figures::Limit { actual, limit } => {
                let (actual, limit) = (self.limit_figure(*actual), self.limit_figure(*limit));
                match self.rule {
                    Rule::Height => format!("{actual} needed, {limit} there"),
                    Rule::Overbooked => format!("{actual} placed, {limit} booked"),
                    _ => format!("{actual}, and the limit is {limit}"),
                }
            }
        }
    }

    fn limit_figure(&self, figure: f64) -> String {
        match self.rule {
            Rule::Height => metres(figure),
            Rule::DeckLoad => format!("{} t/m²", decimals(figure)),
            Rule::AxleLoad => format!("{} t", decimals(figure)),
            _ => thousands(figure as usize),
        }
    }
}

/// "1, 2, 3 and 40 more".
pub fn name_some(units: &[UnitId]) -> String {
    const SHOWN: usize = 3;
    match units {
        [] => String::new(),
        [only] => only.to_string(),
        [first @ .., last] if first.len() <= SHOWN => format!("{} and {last}", first.iter().join(", ")),
        _ => format!("{} and {} more", units[..SHOWN].iter().join(", "), units.len() - SHOWN),
    }
}
