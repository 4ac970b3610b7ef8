//! Findings in words, the same in the window, the terminal and the reports.

use itertools::Itertools;

use super::{Figures, Finding, Rule};
use crate::model::{Leg, Plan, UnitId};
use crate::wording::{counted, decimals, metres, square_metres};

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
        if let Some(port) = self.port.filter(|_| self.units.is_empty()) {
            return plan.leg_name(Leg::leaving(port));
        }
        match (self.lot, &self.with, self.rule) {
            (Some(lot), ..) => format!("{}: {units}", plan.lots[lot].id),
            (_, Some(with), _) => format!("{units} and {with}"),
            (_, _, Rule::Boundary | Rule::Clearance) if self.units.len() == 1 => format!("{units} and the deck edge"),
            _ => units,
        }
    }

    /// The one figure that says most, for a tag on the canvas.
    pub fn brief(&self) -> String {
        self.rule.judge().brief(self)
    }

    pub fn details(&self, plan: &Plan) -> String {
        self.rule.judge().details(self, plan)
    }
}

/// For the rules that have nothing to add to the figures.
impl Figures {
    pub(super) fn brief(&self) -> String {
        match self {
            Self::Ground { area, .. } => square_metres(*area),
            Self::Gap(gap) => format!("{} of {}", decimals(gap.actual), metres(gap.required)),
            Self::Limit { actual, limit } => format!("{} > {}", decimals(*actual), decimals(*limit)),
            Self::Blocked(blockage) => counted(blockage.blockers.len(), "blocker"),
            Self::Direction(index) => format!("direction {}", index + 1),
            Self::Stability { actual, limit, .. } => format!("GM {actual:.2} m at best, and the least is {limit:.2} m"),
        }
    }

    pub(super) fn details(&self) -> String {
        match self {
            Self::Ground { area, depth, contained } => {
                let note = if *contained { ", one wholly inside the other" } else { "" };
                format!("{}{note}, {} deep", square_metres(*area), metres(*depth))
            }
            Self::Gap(gap) => {
                format!("{} at the {}, {} required", metres(gap.actual), gap.side.name(), metres(gap.required))
            }
            Self::Stability { remedy, .. } => format!("{}: {remedy}", self.brief()),
            Self::Limit { .. } | Self::Blocked(_) | Self::Direction(_) => self.brief(),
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
