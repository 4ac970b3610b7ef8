//! One unit's way to the quay, or to where that ends.

use itertools::Itertools;

use super::{Field, Mover, Network, Raster, Roads, Step, Traffic};
use crate::check::{DeckView, Inspection};
use crate::geometry::{Bounds, Point, Pose, Shape, Solid};
use crate::model::{DeckIndex, Placement, Plan, PortIndex, UnitId};
use crate::wording::metres;

/// What it costs to pass within reach of one standing unit, for each step.
const SHIFT_TOLL: u32 = 400;

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// Units that stay aboard.
    Cargo,
    Ramp {
        ramp: usize,
        too: &'static str,
    },
    Low {
        deck: DeckIndex,
        at: Point,
        height: f64,
    },
    /// No passage is wide enough, or no ramp leads there.
    Structure,
}

impl Stop {
    pub fn describe(&self, plan: &Plan) -> String {
        match self {
            Self::Cargo => "cargo that stays aboard is in the way".into(),
            Self::Ramp { ramp, too } => format!("ramp {} is too {too}", plan.ship.ramps[*ramp].id),
            Self::Low { deck, at, height } => {
                format!(
                    "deck {} has only {} near x {:.1}, y {:.1}",
                    plan.ship.decks[*deck].id,
                    metres(*height),
                    at.x,
                    at.y
                )
            }
            Self::Structure => "no way that is wide enough leads to a ramp to the quay".into(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// The line on each deck, from the unit's place on.
    pub legs: Vec<(DeckIndex, Vec<Point>)>,
    /// Why it ends short of the quay.
    pub stop: Option<Stop>,
}

/// The steps on one deck, and the ramp that follows them.
pub(super) struct Stage {
    pub deck: DeckIndex,
    pub steps: Vec<Step>,
    ramp: usize,
}

/// The path through `network` that passes the fewest units of `traffic`, from the easiest of `units` to reach.
pub(super) fn easiest_path(
    inspection: &Inspection,
    network: &Network,
    traffic: &Traffic,
    units: &[Placement],
) -> Option<(Placement, Vec<Stage>)> {
    let tolls = |deck: DeckView, reach: f64| {
        let mut tolls = Raster::<u32>::over(deck.site().plating.bounds());
        let standing = (0..deck.units.len()).filter(|&unit| traffic.stands(deck, unit));
        standing.for_each(|unit| {
            tolls.paint(deck.index().bounds(unit).grown(reach), |toll| toll.saturating_add(SHIFT_TOLL).min(1 << 20))
        });
        move |p| tolls.at(p)
    };
    let deck = inspection.deck(units.first()?.deck);
    let mut exits = units
        .iter()
        .filter_map(|placement| Some((*placement, network.exit(deck, inspection.body(&placement.unit))?)))
        .peekable();
    let piece = exits.peek()?.1.piece;

    let (mut legs, mut start, mut left_by) = (Vec::new(), None, None);
    for (on, arrival) in network.way_back(piece) {
        let field =
            Field::new(network.ground(on), &arrival.landing, tolls(inspection.deck(on.0), network.mover.radius()));
        let steps = match left_by {
            Some(landing) => field.path_from_landing(landing).collect(),
            None => {
                let in_lane = tolls(deck, (network.mover.width - super::ROUTE_MARGIN) / 2.0 - 0.25);
                let paths = exits.by_ref().filter(|(_, exit)| exit.piece == piece);
                let paths = paths
                    .map(|(placement, exit)| (placement, field.path_from_axis(placement.unit.pose.at, exit, &in_lane)));
                let (placement, (_, path)) = paths.min_by_key(|(_, (cost, _))| *cost)?;
                start = Some(placement);
                path.collect()
            }
        };
        legs.push(Stage { deck: on.0, steps, ramp: arrival.ramp });
        left_by = arrival.from.as_ref().map(|(_, landing)| landing.as_ref());
    }
    Some((start?, legs))
}

/// The standing units within `reach` of a step.
pub(super) fn in_the_way(deck: DeckView, traffic: &Traffic, step: Step, reach: f64) -> Vec<UnitId> {
    let near = deck.index().all(Bounds::near(step.at, reach)).into_iter().filter(|&unit| traffic.stands(deck, unit));
    let touches = |&unit: &usize| {
        let footprint = deck.body(unit).footprint();
        footprint.contains(step.at) || footprint.nearest_edge(step.at, reach).is_some()
    };
    near.filter(touches).map(|unit| deck.units[unit].id).collect()
}

/// If there is no way, the route that is nearest to being one, up to the first thing that stops it.
pub fn route(inspection: &Inspection, roads: &Roads, placement: Placement, port: PortIndex) -> Route {
    let (mover, traffic) = (Mover::of(inspection, placement.unit.lot), Traffic::at(port));
    let past_ramps = Mover { heeds_ramps: false, ..mover };
    let tries = [(mover, traffic.clone()), (mover, Traffic::default()), (past_ramps, Traffic::default())];
    let tries = tries
        .into_iter()
        .chain([mover, past_ramps].map(|mover| (Mover { headroom: None, ..mover }, Traffic::default())));
    let found = tries.enumerate().find_map(|(leniency, (mover, own_traffic))| {
        let network = roads.network(inspection, mover, own_traffic);
        let avoided = if leniency == 1 { &traffic } else { &Traffic::default() };
        Some((leniency, easiest_path(inspection, &network, avoided, &[placement])?.1))
    });
    let Some((leniency, legs)) = found else {
        return Route { legs: vec![(placement.deck, vec![placement.unit.pose.at])], stop: Some(Stop::Structure) };
    };

    let mut route = Route::default();
    for Stage { deck: index, steps, ramp } in legs {
        let deck = inspection.deck(index);
        let stop_at = |step: &Step| match leniency {
            1 => (!in_the_way(deck, &traffic, *step, mover.radius() - step.slack).is_empty()).then_some(Stop::Cargo),
            3.. => {
                let (route_width, lift) = (Shape::rectangle(mover.width, mover.width), deck.site().lift_at(step.at));
                let under = route_width.at(Pose { at: step.at, heading: 0.0 }.frame());
                let ceiling = deck.site().ceiling.exceeded(mover.headroom? + lift, &under)?;
                Some(Stop::Low { deck: index, at: step.at, height: ceiling - lift })
            }
            _ => None,
        };
        let stopped = steps.iter().enumerate().find_map(|(step, at)| Some((step, stop_at(at)?)));
        let driven = steps.iter().take(stopped.as_ref().map_or(usize::MAX, |(step, _)| step + 1)).map(|step| step.at);
        let from_place = route.legs.is_empty().then_some(placement.unit.pose.at);
        route.legs.push((index, corners(from_place.into_iter().chain(driven))));
        let refusal = mover.refused_by(&deck.plan.ship.ramps[ramp]).map(|too| Stop::Ramp { ramp, too });
        route.stop = stopped.map(|(_, stop)| stop).or(refusal);
        if route.stop.is_some() {
            return route;
        }
    }
    // The grid can pass by a hair where the vehicle cannot.
    Route { stop: [None, Some(Stop::Cargo)].get(leniency).cloned().unwrap_or(Some(Stop::Structure)), ..route }
}

/// Without the points that lie straight between their neighbours.
fn corners(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let points = points.dedup().collect_vec();
    let turns =
        points.iter().tuple_windows().filter(|&(a, b, c)| (*b - *a).perp_dot(*c - *b).abs() > 1e-9).map(|(_, b, _)| b);
    points.first().into_iter().chain(turns).chain(points.last()).copied().dedup().collect()
}
