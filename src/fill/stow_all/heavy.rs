//! High and heavy cargo: in files that lead straight towards the ramp, what stays aboard longest furthest from it.

use itertools::Itertools;

use super::aisles::aisles;
use super::consignment::Consignment;
use super::ground::{bearing_ground, ramps_to_quay};
use super::panels::Panels;
use super::stower::Stower;
use crate::check::exceeds;
use crate::fill::{End, FillOptions};
use crate::geometry::{Bounds, Point, Pose};
use crate::model::{DeckIndex, Legs};
use crate::progress::{Cancelled, Progress};
use crate::summary::Score;

/// More lots than this take too long to be placed twice.
const MOST_TRIED_TWICE: usize = 14;
/// With its lanes, such cargo takes this many times its slots.
const SPREAD: f64 = 1.8;
/// A block would rather be this many metres longer than one metre wider.
const FILE_SHAPE: f64 = 5.0;
/// So many t·m of heel weigh as much as a metre in the place of a block.
const HEEL_A_METRE: f64 = 25.0;
/// And so many metres as much as a block that is in one more piece.
const BREAK: f64 = 25.0;

/// What it costs in metres to have to turn round for the door; and for each metre from it, to need another panel stowed.
const TURNING_ROUND: f64 = 60.0;
const NEW_PANEL: f64 = 0.6;
/// And to stand on a landing, which is used last.
const ON_A_LANDING: f64 = 150.0;

/// Where a consignment should stand on one deck.
struct Berth {
    deck: DeckIndex,
    door: Point,
    /// 1 if the door is driven into towards the bow, -1 towards the stern, and otherwise 0.
    outward: f64,
    /// The ground under panels that would have to be stowed for it.
    costly: Vec<Bounds>,
    /// Where a unit's centre is if it stands on a landing.
    landings: Vec<Bounds>,
    /// How far from the door its deepest units should be.
    depth: f64,
    /// Whether the block may spread itself for the sake of balance, which takes more room.
    has_room_to_balance: bool,
}

impl Berth {
    /// How far a place is from that depth. To be beyond it counts more, since that takes more of the deck.
    fn miss(&self, pose: &Pose) -> f64 {
        let beyond = (pose.at.x - self.door.x).abs() - self.depth;
        let is_behind_the_door = (pose.at.x - self.door.x) * self.outward > 0.0;
        let is_costly = self.costly.iter().any(|panel| panel.grown(1.0).contains(pose.at));
        let detours = f64::from(is_behind_the_door) * TURNING_ROUND
            + f64::from(is_costly) * (pose.at.x - self.door.x).abs() * NEW_PANEL;
        let is_on_a_landing = self.landings.iter().any(|landing| landing.contains(pose.at));
        detours + f64::from(is_on_a_landing) * ON_A_LANDING + if beyond > 0.0 { 2.0 * beyond } else { -beyond }
    }
}

/// Keeps one lane open along the deck that is nearest the quay, so that the ways of all blocks can join it.
pub(super) fn reserve_main_aisle(stower: &mut Stower, cargo: &[Consignment], decks: &[DeckIndex]) {
    let Some(largest) = cargo.iter().max_by(|a, b| a.slot.slot_area.total_cmp(&b.slot.slot_area)) else { return };
    let Some(&(deck, _)) = hosts(stower, largest, decks).first() else { return };
    let ports = cargo.iter().flat_map(|own| own.legs().ports(stower.inspection.plan().ports.len())).unique().collect();
    let spines = aisles(stower, std::slice::from_ref(largest), &[deck])[deck].spines.concat();
    stower.lanes.reserve(deck, spines, ports);
}

/// Places all that it can of some consignments, which come in the order of their stays. If a few lots are squeezed out,
/// it starts again with those first, and with less care for balance.
pub(super) fn stow(
    stower: &mut Stower,
    cargo: &[Consignment],
    decks: &[DeckIndex],
    panels: &Panels,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let (mut again, mut left) = (stower.clone(), cargo.to_vec());
    stow_in_turn(stower, &mut left, &[], decks, panels, progress)?;
    let squeezed_out = left.iter().positions(|own| !own.units.is_empty() && !own.is_open_ended).collect_vec();
    if !squeezed_out.is_empty() && squeezed_out.len() <= cargo.len() / 3 && cargo.len() <= MOST_TRIED_TWICE {
        let mut left_again = cargo.to_vec();
        stow_in_turn(&mut again, &mut left_again, &squeezed_out, decks, panels, progress)?;
        let area = |left: &[Consignment]| left.iter().map(Consignment::area).sum::<f64>();
        if area(&left_again) < area(&left) {
            *stower = again;
        }
    }
    Ok(())
}

fn stow_in_turn(
    stower: &mut Stower,
    cargo: &mut [Consignment],
    first: &[usize],
    decks: &[DeckIndex],
    panels: &Panels,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let mut choices = cargo.iter().map(|own| Choice::new(stower, own, decks, panels)).collect_vec();
    // The deck nearest the quay goes to what would cost panels anywhere else, and then to what leaves first.
    for own in (0..cargo.len()).rev().sorted_by_key(|&own| choices[own].cheap_others()).collect_vec() {
        let choice = &choices[own];
        // With no cheaper deck to go to, it is squeezed in.
        let own_spread = if choice.cheap_others() > 0 { SPREAD } else { 0.5 };
        let has_room = |host: &Host| {
            SPREAD * choice.rivals(&choices, host.deck).map(|rival| rival.area).sum::<f64>() + own_spread * choice.area
                < host.area
        };
        choices[own].first = choices[own].hosts.iter().position(has_room).or(choices[own].hosts.first().map(|_| 0));
    }
    // Far decks go before those that lead to them. What needs panels stowed stands nearest the door, so that few need be.
    for own in (0..cargo.len()).sorted_by_key(|&own| {
        (!first.contains(&own), std::cmp::Reverse(choices[own].first), choices[own].stows_panels())
    }) {
        let choice = &choices[own];
        for host in choice.host().into_iter().chain(&choice.hosts).unique_by(|host| host.deck) {
            progress.go_on()?;
            if cargo[own].units.is_empty() {
                break;
            }
            let nearer = choice
                .rivals(&choices, host.deck)
                .filter(|rival| !first.contains(&own) && (rival.stows_panels() || !host.stows_panels))
                .filter(|rival| rival.is_towed || !choice.is_towed);
            let wanted = nearer.map(|rival| rival.area).sum::<f64>().max(cargo[own].area());
            let length = stower.inspection.deck(host.deck).site().plating.bounds().size().x;
            let depth = 15.0 + length * (SPREAD * wanted / host.area).min(1.0);
            let (door, outward) = door(stower, &cargo[own], host.deck);
            let costly = if host.stows_panels {
                panels.still_open_over(&stower.inspection.plan().ship, host.deck, &stower.needs)
            } else {
                Vec::new()
            };
            let size = cargo[own].slot.footprint.bounds().size();
            let landings = stower
                .landings(host.deck)
                .map(|landing| Bounds::centred(landing.centre(), landing.size() + size))
                .collect();
            stow_at(
                stower,
                &mut cargo[own],
                &Berth {
                    deck: host.deck,
                    door,
                    outward,
                    depth,
                    costly,
                    landings,
                    has_room_to_balance: first.is_empty(),
                },
            );
        }
    }
    Ok(())
}

/// A deck that can take a consignment.
struct Host {
    deck: DeckIndex,
    /// That can bear it.
    area: f64,
    stows_panels: bool,
}

/// The decks that one consignment can go to, the best first, and the one that it is meant for.
struct Choice {
    hosts: Vec<Host>,
    first: Option<usize>,
    legs: Legs,
    area: f64,
    /// Only other towed cargo may stand between it and the door.
    is_towed: bool,
}

impl Choice {
    fn new(stower: &Stower, cargo: &Consignment, decks: &[DeckIndex], panels: &Panels) -> Self {
        let stows_panels =
            |deck: DeckIndex| cargo.slot.headroom.is_some_and(|height| exceeds(height, panels.height_unstowed(deck)));
        let mut hosts = hosts(stower, cargo, decks)
            .into_iter()
            .map(|(deck, area)| Host { deck, area, stows_panels: stows_panels(deck) })
            .collect_vec();
        if let Some(others) = hosts.get_mut(1..) {
            others.sort_by_key(|host| host.stows_panels);
        }
        Self {
            hosts,
            first: None,
            legs: cargo.legs(),
            area: cargo.area(),
            is_towed: stower.inspection.plan().lots[cargo.lot].is_towed(),
        }
    }

    /// How many decks but the first can take it with no panel stowed.
    fn cheap_others(&self) -> usize {
        self.hosts.iter().skip(1).filter(|host| !host.stows_panels).count()
    }

    fn host(&self) -> Option<&Host> {
        self.hosts.get(self.first?)
    }

    fn stows_panels(&self) -> bool {
        self.host().is_some_and(|host| host.stows_panels)
    }

    /// Those that are meant for a deck, and are aboard with this one.
    fn rivals<'a>(&self, all: &'a [Self], deck: DeckIndex) -> impl Iterator<Item = &'a Self> {
        all.iter().filter(move |other| other.legs.meet(self.legs) && other.host().is_some_and(|host| host.deck == deck))
    }
}

/// The decks that can take a consignment, each with the area that can. The fewest ramps from the quay come first, and
/// of equals the lowest.
fn hosts(stower: &Stower, cargo: &Consignment, decks: &[DeckIndex]) -> Vec<(DeckIndex, f64)> {
    let ship = &stower.inspection.plan().ship;
    let reached = decks
        .iter()
        .filter_map(|&deck| Some((ramps_to_quay(&stower.inspection, &stower.ways, cargo.lot, deck)?, deck)));
    let ordered =
        reached.sorted_by_key(|&(ramps, deck)| (ramps, (ship.decks[deck].floor.unwrap_or_default() * 100.0) as i64));
    let with_area = ordered.map(|(_, deck)| (deck, bearing_ground(stower.inspection.deck(deck), &cargo.slot).area()));
    with_area.filter(|&(_, area)| area >= 0.5 * cargo.slot.slot_area).collect()
}

/// The widest door that leads towards the quay, or with none, the stern; and which way it is driven into.
fn door(stower: &Stower, cargo: &Consignment, deck: DeckIndex) -> (Point, f64) {
    let doors = stower.inspection.doors();
    let ramps = |deck: Option<DeckIndex>| {
        deck.map_or(Some(0), |deck| ramps_to_quay(&stower.inspection, &stower.ways, cargo.lot, deck))
    };
    let onward = doors.on_deck[deck]
        .iter()
        .map(|&door| doors.all[door])
        .filter(|door| ramps(door.to).is_some_and(|left| Some(left) < ramps(Some(deck))));
    let width = |landing: Bounds| landing.size().min_element();
    match onward.max_by(|a, b| width(a.landing).total_cmp(&width(b.landing))) {
        Some(door) => (door.landing.centre(), door.mouth.map_or(0.0, |mouth| mouth.outward.x.round())),
        None => (stower.inspection.deck(deck).site().plating.bounds().min, 0.0),
    }
}

fn stow_at(stower: &mut Stower, cargo: &mut Consignment, berth: &Berth) {
    // Every unit faces the door, so that a tractor has the nose to couple to.
    let room = stower.room(cargo, berth.deck);
    let on_side = |faces_aft: bool| {
        let places = room.fill(FillOptions {
            faces_aft,
            start: if faces_aft { End::Forward } else { End::Aft },
            ..FillOptions::default()
        });
        let clear_of_middle = if faces_aft { 0.0 } else { cargo.slot.cargo_envelope.bounds().size().x + 2.0 };
        places.into_iter().filter(move |pose| (pose.at.x + clear_of_middle > berth.door.x) == faces_aft)
    };
    let has_room_aft = berth.door.x - room.extent().min.x > 20.0;
    let mut places = on_side(true).chain(has_room_aft.then(|| on_side(false)).into_iter().flatten()).collect_vec();
    places.sort_by(|a, b| berth.miss(a).total_cmp(&berth.miss(b)));

    // Places far from the berth are looked into only if those near it are too few.
    let wanted = cargo.units.len();
    let (near, far) = places.split_at(places.len().min(3 * wanted + 32.min(8 * wanted)));
    let mut reached = stower.reachable(cargo, berth.deck, near);
    if reached.len() < 2 * wanted && !far.is_empty() {
        reached.extend(stower.reachable(cargo, berth.deck, far));
    }
    let heel = Score::heel_by_leg(&stower.inspection);
    let heel = cargo.legs().iter().map(|leg| heel[leg]).collect_vec();
    let (cost, mut block) = best_block(&reached, wanted, cargo, berth, &heel);
    // A heavy lot may have to stand on both sides.
    let (_, half) = best_block(&reached, wanted / 2, cargo, berth, &heel);
    reached.retain(|pose| !half.contains(pose));
    let (split_cost, rest) = best_block(&reached, wanted - half.len(), cargo, berth, &heeled(&heel, cargo, &half));
    if split_cost + BREAK < cost {
        block = [half, rest].concat();
    }
    if !block.is_empty() {
        stower.place(cargo, berth.deck, block, &berth.costly);
    }
}

/// The heel on each of a consignment's legs, once some of it stands at `poses`.
fn heeled(heel: &[f64], cargo: &Consignment, poses: &[Pose]) -> Vec<f64> {
    let moment = cargo.tonnes * poses.iter().map(|pose| pose.at.y).sum::<f64>();
    heel.iter().map(|heel| heel + moment).collect()
}

/// With its cost in metres.
fn best_block(places: &[Pose], count: usize, cargo: &Consignment, berth: &Berth, heel: &[f64]) -> (f64, Vec<Pose>) {
    let heads = places.iter().unique_by(|pose| ((pose.at.y / 3.0).round() as i64, (berth.miss(pose) / 30.0) as i64));
    let blocks = heads.filter(|_| count > 0).map(|head| {
        let (cost, block) = block_from(*head, places, count, cargo, berth);
        let worst_heel = heeled(heel, cargo, &block).into_iter().map(f64::abs).fold(0.0, f64::max);
        // Its own heel counts too: a block far to one side upsets the legs on which its counterweight is not aboard.
        let own_heel = if berth.has_room_to_balance { heeled(&[0.0], cargo, &block)[0].abs() } else { 0.0 };
        (cost + (worst_heel + own_heel) / HEEL_A_METRE, block)
    });
    blocks.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::INFINITY, Vec::new()))
}

/// A block in few files that grows from `head`, and how far it is from what is wanted, in metres.
fn block_from(head: Pose, places: &[Pose], count: usize, cargo: &Consignment, berth: &Berth) -> (f64, Vec<Pose>) {
    let cost = |pose: &Pose| {
        berth.miss(pose) + 0.5 * (pose.at.x - head.at.x).abs() + FILE_SHAPE * (pose.at.y - head.at.y).abs()
    };
    let reach = cargo.slot.footprint.bounds().size() + 4.0;
    // Each with whether it is next to the block.
    let mut left =
        places.iter().sorted_by(|a, b| cost(a).total_cmp(&cost(b))).map(|&pose| (pose, pose == head)).collect_vec();
    let (mut block, mut breaks) = (Vec::new(), 0.0);
    while block.len() < count && !left.is_empty() {
        let (next, is_beside) = left.remove(left.iter().position(|&(_, is_beside)| is_beside).unwrap_or(0));
        breaks += f64::from(!is_beside);
        left.iter_mut().for_each(|(pose, is_beside)| *is_beside |= (pose.at - next.at).abs().cmple(reach).all());
        block.push(next);
    }
    (block.iter().map(cost).sum::<f64>() / block.len() as f64 + BREAK * breaks, block)
}
