//! Drives a route again, pose by pose, with geo's own predicates. It shares no geometry with the search.

use deckplan::check::Inspection;
use deckplan::check::way::{Drive, Route, Ways, calls_of, way_out};
use deckplan::geometry::{Point, Pose, Ring};
use deckplan::model::{Lot, Mouth, Placement, Plan, PortIndex, Ramp, RampEnd};
use geo::{Area, BooleanOps, BoundingRect, Intersects, MultiPolygon, Rect};

use super::brute_force::{footprint, placed, polygon, union};

/// In square metres: less is a touch, or rounding.
const TOUCH: f64 = 0.012;

/// Replays the ways of every so many units, and gives how many that were.
pub fn replay_some(plan: &Plan, every: usize) -> usize {
    let (inspection, ways) = (Inspection::new(plan.clone()), Ways::default());
    let mut count = 0;
    for placement in plan.units().step_by(every) {
        for port in calls_of(&inspection, placement.unit.lot) {
            let route = way_out(&inspection, &ways, placement, port);
            if route.blockage.is_none() {
                replay(plan, placement, port, &route)
                    .unwrap_or_else(|fault| panic!("unit {} at {port:?}: {fault}", placement.unit.id));
                count += 1;
            }
        }
    }
    count
}

pub fn replay(
    plan: &Plan,
    Placement { deck, unit }: Placement,
    port: Option<PortIndex>,
    route: &Route,
) -> Result<(), String> {
    let lot = &plan.lots[unit.lot];
    let first = &route.drives[0];
    require(first.deck == deck && first.poses[0].at.distance(unit.pose.at) < 1e-3, "it starts elsewhere")?;
    for (index, drive) in route.drives.iter().enumerate() {
        let is_passed =
            |mouth: Mouth| drive.poses.iter().any(|pose| (pose.at - mouth.line.at(0.5)).dot(mouth.outward) < 0.0);
        let ends_in = |mouth: Mouth| is_in(mouth, lot, drive.poses[drive.poses.len() - 1]);
        require(
            mouths(plan, drive).iter().any(|&(_, _, mouth)| ends_in(mouth) && is_passed(mouth)),
            "it does not go through the mouth",
        )?;
        steers(lot, &drive.poses)?;
        touches_nothing(plan, lot, port, drive)?;
        let last = drive.poses[drive.poses.len() - 1];
        let next = route.drives.get(index + 1);
        let leads_on = |(ramp, end, mouth): &(&Ramp, &RampEnd, Mouth)| {
            let comes_out = match (ramp.other_end(end), next) {
                (Some(far), Some(next)) => {
                    plan.ship.decks[next.deck].id == far.deck
                        && plan.ship.mouth(ramp, far).is_some_and(|far| {
                            is_in(far, lot, next.poses[0])
                                && goes_nose_first(*mouth, last) != goes_nose_first(far, next.poses[0])
                        })
                }
                (far, next) => far.is_none() && next.is_none(),
            };
            let needs =
                [(ramp.width, Some(lot.width + 0.5)), (ramp.clear_height, lot.height), (ramp.max_weight, lot.weight)];
            is_in(*mouth, lot, last) && comes_out && needs.iter().all(|(limit, need)| limit.is_none() || need <= limit)
        };
        require(mouths(plan, drive).iter().any(leads_on), "a drive ends in no mouth that leads on")?;
    }
    Ok(())
}

fn require(holds: bool, fault: &str) -> Result<(), String> {
    holds.then_some(()).ok_or_else(|| fault.into())
}

fn ahead(pose: Pose) -> Point {
    Point::from_angle(pose.heading.to_radians())
}

fn is_in(mouth: Mouth, lot: &Lot, pose: Pose) -> bool {
    let offset = pose.at - mouth.line.at(0.5);
    offset.dot(mouth.outward).abs() < lot.length && offset.perp_dot(mouth.outward).abs() < mouth.width() / 2.0 + 1.0
}

fn goes_nose_first(mouth: Mouth, pose: Pose) -> bool {
    ahead(pose).dot(mouth.outward) > 0.0
}

fn mouths<'a>(plan: &'a Plan, drive: &Drive) -> Vec<(&'a Ramp, &'a RampEnd, Mouth)> {
    let ends = plan.ship.ramps.iter().flat_map(|ramp| ramp.ends().map(move |end| (ramp, end)));
    let here = ends.filter(|(_, end)| end.deck == plan.ship.decks[drive.deck].id);
    here.filter_map(|(ramp, end)| Some((ramp, end, plan.ship.mouth(ramp, end)?))).collect()
}

/// No jump, no side slip, no arc too tight, and a metre between changes of direction.
fn steers(lot: &Lot, poses: &[Pose]) -> Result<(), String> {
    let axle = |pose: Pose| pose.at - ahead(pose) * 0.3 * lot.length;
    let mut runs: Vec<f64> = Vec::new();
    for pair in poses.windows(2) {
        let (shift, turn) = (axle(pair[1]) - axle(pair[0]), ahead(pair[0]).angle_to(ahead(pair[1])));
        let middle = (ahead(pair[0]) + ahead(pair[1])).normalize();
        require(pair[0].at.distance(pair[1].at) <= 0.5, "it jumps")?;
        if lot.radius() == 0.0 && (shift.length() < 1e-6 || pair[0].at.distance(pair[1].at) < 1e-6) {
            continue;
        }
        require(shift.perp_dot(middle).abs() < 2e-3, "it slips sideways")?;
        require(2.0 * (turn / 2.0).sin().abs() * lot.radius() <= shift.length() + 1e-6, "an arc is too tight")?;
        match runs.last_mut().filter(|run| **run * shift.dot(middle) >= 0.0) {
            Some(run) => *run += shift.dot(middle),
            None => runs.push(shift.dot(middle)),
        }
    }
    let between_changes = runs.get(1..runs.len().saturating_sub(1)).unwrap_or_default();
    require(between_changes.iter().all(|run| run.abs() > 0.99), "it shuffles")
}

fn touches_nothing(plan: &Plan, lot: &Lot, port: Option<PortIndex>, drive: &Drive) -> Result<(), String> {
    let deck = &plan.ship.decks[drive.deck];
    let tractor: MultiPolygon =
        Rect::new((lot.length / 2.0, -1.25), (lot.length / 2.0 + 3.0, 1.25)).to_polygon().into();
    let body = if lot.is_towed() { footprint(lot).union(&tractor) } else { footprint(lot) };
    let stowed = deck.panels.iter().filter(|panel| panel.position().stowed).map(|panel| &panel.outline);
    let structure = deck.holes.iter().chain(deck.obstacles.iter().map(|obstacle| &obstacle.outline)).chain(stowed);
    let stays = |lot: &Lot| {
        let call = |id: &Option<String>| id.as_ref().and_then(|id| plan.port_index(id));
        port.is_some_and(|port| {
            call(&lot.load).is_none_or(|load| load < port)
                && call(&lot.discharge).is_none_or(|discharge| discharge > port)
        })
    };
    let cargo = plan.stow[drive.deck]
        .iter()
        .filter(|unit| stays(&plan.lots[unit.lot]))
        .map(|unit| placed(&footprint(&plan.lots[unit.lot]), unit.pose));
    let solids: Vec<_> =
        structure.map(polygon).chain(cargo).map(|solid| (solid.bounding_rect().unwrap(), solid)).collect();
    let lane = |mouth: Mouth| {
        let (from, to, depth) = (mouth.line.from, mouth.line.to, mouth.outward * 60.0);
        polygon(&Ring::new(vec![from, to, to + depth, from + depth]).unwrap())
    };
    let ends = [drive.poses[0], drive.poses[drive.poses.len() - 1]];
    let used = mouths(plan, drive).into_iter().filter(|(_, _, mouth)| ends.iter().any(|&end| is_in(*mouth, lot, end)));
    let (lanes, outline) = (union(used.map(|(_, _, mouth)| lane(mouth))), polygon(&deck.outline));
    for &pose in &drive.poses {
        let on_deck = placed(&body, pose).difference(&lanes);
        let Some(reach) = on_deck.bounding_rect() else { continue };
        let near = solids.iter().filter(|(bounds, _)| bounds.intersects(&reach));
        let most = near
            .map(|(_, solid)| solid.intersection(&on_deck))
            .chain([on_deck.difference(&outline)])
            .map(|shared| shared.unsigned_area());
        require(most.fold(0.0, f64::max) < TOUCH, &format!("it touches something on deck {} at {pose:?}", deck.id))?;
    }
    Ok(())
}
