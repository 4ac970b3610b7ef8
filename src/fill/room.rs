//! Filling a deck, or an area of it, with one lot.

use itertools::Itertools;

use super::lanes::{Grain, Lanes};
use super::pattern::Pattern;
use crate::check::way::Stop;
use crate::check::{DeckView, Forbidden, Profile, Rule};
use crate::geometry::{Bounds, Gaps, Ground, Pose, Region};
use crate::model::{DeckIndex, Limit, Plan, PortIndex};

/// In square metres. Less than this is left over from rounding, and is no ground.
const SPECK: f64 = 1e-3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum End {
    #[default]
    Aft,
    Forward,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FillOptions {
    /// Nose to the stern, and not to the bow.
    pub faces_aft: bool,
    pub start: End,
    pub stop_at: Option<usize>,
    /// Whether leftover strips take cars across.
    pub crosswise: bool,
}

/// Why nothing fits.
#[derive(Clone, Debug, PartialEq)]
pub enum NoRoom {
    AllPlaced,
    Sailed,
    Closed,
    /// One rule bars all of it, and the lot misses that rule's limit `by` so much.
    Barred {
        rule: Rule,
        deck: DeckIndex,
        by: Option<f64>,
    },
    BarredTogether(Vec<Rule>),
    Unreachable(Stop),
    /// There are legal places, but they are drive lanes or walled in.
    NoWay,
    /// The direction, in words, that keeps it from room that is left.
    Directed(String),
    /// With it aboard, no ballast would make the ship stand up on leaving this port.
    Unstable(PortIndex),
    Full,
}

impl NoRoom {
    pub fn describe(&self, plan: &Plan) -> String {
        match self {
            Self::AllPlaced => "every booked unit is placed".into(),
            Self::Sailed => "the ship has left its load port, so it is a record".into(),
            Self::Closed => "no cargo may stand there".into(),
            Self::Barred { rule, deck, by } => rule.refusal(&plan.ship.decks[*deck].id, *by),
            Self::BarredTogether(rules) => {
                format!(
                    "no place passes these rules at once: {}",
                    rules.iter().map(|rule| rule.title().to_lowercase()).join(", ")
                )
            }
            Self::Unreachable(stop) => {
                format!("no free place that can take it has a way to the quay: {}", stop.describe(plan))
            }
            Self::NoWay => "no free place was found that has a way to the quay and blocks no other".into(),
            Self::Directed(wish) => format!("a direction keeps it from the room that is left: {wish}"),
            Self::Unstable(port) => {
                format!("with it aboard, no ballast gives the least GM on leaving {}", plan.ports[*port].id)
            }
            Self::Full => "no room is left with the required gaps".into(),
        }
    }
}

/// A deck as one lot finds it.
pub struct Room<'a> {
    pub(super) deck: DeckView<'a>,
    /// A lane has no use for a concave outline.
    pub(super) profile: Profile,
    pub(super) forbidden: Forbidden<'a>,
    /// All of the forbidden areas, in one.
    pub(super) barred: Ground,
    pub(super) area: Option<Ground>,
    /// To be kept open.
    pub(super) drive_lanes: Vec<Bounds>,
}

impl<'a> Room<'a> {
    pub fn new(deck: DeckView<'a>, profile: &Profile) -> Self {
        let forbidden = Forbidden::new(deck, profile);
        let mut boxed = profile.boxed();
        // A direction may keep cargo apart from its own kind.
        if let by @ 0.001.. = profile.directed.distance_from(&profile.directed, &deck.plan.directions) {
            let Gaps { front, rear, left, right } = profile.clearances.cargo;
            boxed.cargo_envelope = boxed.footprint.envelope(Gaps {
                front: front.max(by),
                rear: rear.max(by),
                left: left.max(by),
                right: right.max(by),
            });
        }
        Self {
            deck,
            profile: boxed,
            barred: Ground::new(forbidden.barred_region()),
            forbidden,
            area: None,
            drive_lanes: Vec::new(),
        }
    }

    pub fn within(self, area: Region) -> Self {
        Self { area: Some(Ground::new(area)), ..self }
    }

    pub fn keeping_open(self, drive_lanes: Vec<Bounds>) -> Self {
        Self { drive_lanes, ..self }
    }

    pub(super) fn extent(&self) -> Bounds {
        let deck = self.deck.site().plating.bounds();
        self.area.as_ref().map_or(deck, |area| area.bounds().common(deck))
    }

    fn lanes(&self, options: FillOptions, crosswise: bool, grain: Grain) -> Lanes {
        let heading = if options.faces_aft { 180.0 } else { 0.0 };
        Lanes::new(self, &[heading, heading + 90.0][..1 + usize::from(crosswise)], options.start, grain)
    }

    /// Legal places, from the end that the options start at.
    pub fn fill(&self, options: FillOptions) -> Vec<Pose> {
        let spare = Limit::UNITS.most.saturating_sub(self.deck.plan.unit_count());
        let most = options.stop_at.map_or(spare, |most| most.min(spare));
        // The plainest pattern that takes them all.
        let lengthwise = self.lanes(options, false, Grain::Fine);
        let straight = Pattern::straight(&lengthwise);
        if straight.count() >= most {
            return straight.poses(most);
        }
        let shifted = Pattern::best(&lengthwise);
        if options.crosswise && shifted.count() < most {
            let mixed = self.lanes(options, true, Grain::Fine);
            let mixed = Pattern::best(&mixed);
            if mixed.count() > shifted.count() {
                return mixed.poses(most);
            }
        }
        shifted.poses(most)
    }

    /// Every place in the best lanes that run the whole way without a shift.
    pub(super) fn fill_straight(&self, options: FillOptions, grain: Grain) -> Vec<Pose> {
        let lanes = self.lanes(options, false, grain);
        Pattern::straight(&lanes).poses(usize::MAX)
    }

    pub(super) fn has_a_place(&self) -> bool {
        !self.lanes(FillOptions::default(), false, Grain::Fine).lanes.is_empty()
    }

    pub(super) fn fill_or_say_why(&self, options: FillOptions) -> Result<Vec<Pose>, NoRoom> {
        Some(self.fill(options)).filter(|poses| !poses.is_empty()).ok_or_else(|| self.why_none())
    }

    /// For when [`Self::fill`] finds no place.
    pub fn why_none(&self) -> NoRoom {
        let usable = self.deck.site().usable();
        let open = self.area.as_ref().map_or_else(|| usable.clone(), |area| usable.intersection(area.region()));
        if open.is_empty() {
            return NoRoom::Closed;
        }
        let left_by = |barred: &Region| open.difference(barred).area();
        if left_by(self.barred.region()) > SPECK {
            return NoRoom::Full;
        }
        let mut rules = Vec::new();
        for (rule, areas) in &self.forbidden.barred.iter().chunk_by(|barred| barred.rule) {
            let left = left_by(&Region::union(areas.map(|barred| barred.region.clone())));
            if left <= SPECK {
                let by = self.deck.least_excess(rule, &self.profile, &open);
                return NoRoom::Barred { rule, deck: self.deck.deck, by };
            }
            rules.extend((left < open.area() - SPECK).then_some(rule));
        }
        NoRoom::BarredTogether(rules)
    }
}
