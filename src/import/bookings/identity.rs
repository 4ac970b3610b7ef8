//! Which of the plan's lots each line of a list is about.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use itertools::Itertools;

use crate::model::{Lot, LotIndex, Plan};

/// What a line is known by.
pub(super) struct Mention {
    /// Empty if it has none.
    pub booking: String,
    /// The line read as a new lot, as far as it can be.
    pub lot: Lot,
}

#[derive(Clone)]
pub(super) enum Identity {
    Known(LotIndex),
    /// With its id.
    New(String),
    /// It says the same as an earlier line, by that one's index.
    Repeats(usize),
    /// It could be any of these lots, or a new one.
    Unclear(Vec<LotIndex>),
}

/// The booking that a lot's id is of: "B1", for "B1/2".
pub(super) fn booking_of(id: &str) -> Option<&str> {
    id.rsplit_once('/').filter(|(_, line)| line.parse::<u32>().is_ok()).map(|(booking, _)| booking)
}

fn is_made_id(id: &str) -> bool {
    id.strip_prefix('L').is_some_and(|number| number.parse::<u32>().is_ok())
}

/// All that tells two lines of one booking apart.
fn particulars(lot: &Lot) -> String {
    format!("{:?}", (&lot.name, &lot.load, &lot.discharge, lot.length, lot.width, lot.height, lot.power, &lot.shipper))
}

/// Gives each line that has none yet the first free lot with the same key.
fn pair_up<K: Eq + Hash>(
    plan: &Plan,
    mentions: &[Mention],
    lines: &[usize],
    free: &mut Vec<LotIndex>,
    found: &mut [Option<Identity>],
    key: impl Fn(&Lot) -> K,
) {
    let mut by_key = free.iter().rev().map(|&lot| (key(&plan.lots[lot]), lot)).into_group_map();
    for &line in lines {
        if found[line].is_none() {
            found[line] = by_key.get_mut(&key(&mentions[line].lot)).and_then(Vec::pop).map(Identity::Known);
        }
    }
    *free = by_key.into_values().flatten().sorted().collect();
}

/// One for each mention. The lines of a booking that has several are numbered: B1/1, B1/2.
pub(super) fn identify(plan: &Plan, mentions: &[Mention]) -> Vec<Identity> {
    let bookings = mentions.iter().enumerate().map(|(line, own)| (own.booking.to_uppercase(), line)).into_group_map();
    let booking_for = |lot: &Lot| {
        let id = lot.id.to_uppercase();
        match booking_of(&id) {
            _ if bookings.contains_key(&id) => id,
            Some(booking) => booking.into(),
            None if is_made_id(&id) => String::new(),
            None => id,
        }
    };
    let mut families = plan.lots.iter_enumerated().map(|(index, lot)| (booking_for(lot), index)).into_group_map();
    let taken: HashSet<_> = plan.lots.iter().map(|lot| lot.id.to_uppercase()).chain(bookings.keys().cloned()).collect();
    let mut found = vec![None; mentions.len()];
    for (booking, lines) in &bookings {
        let mut free = families.remove(booking).unwrap_or_default();
        let typed = &mentions[lines[0]].booking;
        // Booking numbers are typed in either case. Where a plan has ids that differ only so, the exact one wins.
        if let (&[line], Some(&exact)) = (&lines[..], free.iter().find(|&&lot| plan.lots[lot].id == *typed))
            && free.iter().all(|&lot| plan.lots[lot].id.eq_ignore_ascii_case(typed))
        {
            found[line] = Some(Identity::Known(exact));
            continue;
        }
        if booking.is_empty() {
            match_unnumbered(plan, mentions, lines, free, &mut found);
        } else {
            match_lines(plan, mentions, lines, &mut free, &mut found);
        }
        let stem = if booking.is_empty() { "L".into() } else { format!("{typed}/") };
        let is_alone = !booking.is_empty() && lines.len() == 1;
        let mut ids = (1..).map(|number| format!("{stem}{number}")).filter(|id| !taken.contains(&id.to_uppercase()));
        for &line in lines {
            found[line].get_or_insert_with(|| {
                Identity::New(if is_alone { typed.clone() } else { ids.next().unwrap_or_default() })
            });
        }
    }
    found.into_iter().flatten().collect()
}

/// A line with no number is one that was imported before only if it is the same in all.
fn match_unnumbered(
    plan: &Plan,
    mentions: &[Mention],
    lines: &[usize],
    mut free: Vec<LotIndex>,
    found: &mut [Option<Identity>],
) {
    pair_up(plan, mentions, lines, &mut free, found, |lot| (particulars(lot), lot.count));
    let alike: HashMap<_, _> = free.into_iter().map(|lot| (particulars(&plan.lots[lot]), lot)).collect();
    for &line in lines {
        if found[line].is_none() {
            found[line] = alike.get(&particulars(&mentions[line].lot)).map(|&lot| Identity::Unclear(vec![lot]));
        }
    }
}

fn match_lines(
    plan: &Plan,
    mentions: &[Mention],
    lines: &[usize],
    free: &mut Vec<LotIndex>,
    found: &mut [Option<Identity>],
) {
    let mut firsts = HashMap::new();
    for &line in lines {
        let first = *firsts.entry(particulars(&mentions[line].lot)).or_insert(line);
        found[line] = (first != line).then_some(Identity::Repeats(first));
    }
    pair_up(plan, mentions, lines, free, found, particulars);
    pair_up(plan, mentions, lines, free, found, |lot| (lot.name.clone(), lot.route()));
    pair_up(plan, mentions, lines, free, found, |lot| lot.name.clone());
    let open = lines.iter().copied().filter(|&line| found[line].is_none()).collect_vec();
    for &line in &open {
        found[line] = match free[..] {
            [] => None,
            [only] if open.len() == 1 => Some(Identity::Known(only)),
            _ => Some(Identity::Unclear(free.iter().copied().take(12).collect())),
        };
    }
}
