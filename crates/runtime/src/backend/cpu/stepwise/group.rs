//! Takes a work-group's work-items in turn, from one meeting to the next.

use super::item::Launch;
use super::{points, stop};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult};
use resycl_image::stepwise_abi::{Request, Site};
use std::ffi::CStr;

/// A barrier or an exchange at which a work-item waits.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub request: Request,
    pub site: &'static Site,
    pub value: u64,
    pub from_lane: u64,
}

pub type Yielder = corosensei::Yielder<u64, Meeting>;

struct Member {
    coroutine: Coroutine<u64, Meeting, ()>,
    /// `None` once it has returned.
    meeting: Option<Meeting>,
}

impl Member {
    fn resume(&mut self, answer: u64) {
        self.meeting = match self.coroutine.resume(answer) {
            CoroutineResult::Yield(meeting) => Some(meeting),
            CoroutineResult::Return(()) => None,
        };
    }

    fn is_at(&self, site: &Site) -> bool {
        self.meeting.is_some_and(|meeting| meeting.site.order == site.order)
    }
}

/// `stacks` holds spare ones.
pub fn run(launch: &Launch, group: [u64; 3], stacks: &mut Vec<DefaultStack>) {
    let start = |local| {
        let stack = stacks.pop().unwrap_or_else(|| launch.kernel.new_stack());
        let body = move |yielder: &Yielder, _| launch.run_item(group, local, Some(yielder));
        // SAFETY: the coroutine ends within this function, so what it borrows outlives it.
        let mut member = Member { coroutine: unsafe { Coroutine::with_stack_unchecked(stack, body) }, meeting: None };
        member.resume(0);
        member
    };
    let mut members: Vec<Member> = points(launch.shape.local_size).map(start).collect();
    let check = |members: &[Member], first_id, site: &Site| {
        if launch.kernel.layout.checks_barriers && !site.is_for_some_lanes {
            check_all_are_at(members, first_id, site, launch, group);
        }
    };
    let lanes = launch.kernel.sub_group_size as usize;
    loop {
        for (index, sub_group) in members.chunks_mut(lanes).enumerate() {
            while let Some(site) = earliest_site(sub_group, false) {
                check(sub_group, index * lanes, site);
                exchange(sub_group, site);
            }
        }
        let Some(site) = earliest_site(&members, true) else { break };
        check(&members, 0, site);
        // As on a GPU, a barrier does not wait for work-items that have returned.
        members.iter_mut().filter(|member| member.meeting.is_some()).for_each(|member| member.resume(0));
    }
    stacks.extend(members.into_iter().map(|member| member.coroutine.into_stack()));
}

fn earliest_site(members: &[Member], is_for_whole_group: bool) -> Option<&'static Site> {
    let meetings = members.iter().filter_map(|member| member.meeting);
    let wanted = meetings.filter(|meeting| (meeting.request == Request::GroupBarrier) == is_for_whole_group);
    wanted.map(|meeting| meeting.site).min_by_key(|site| site.order)
}

fn exchange(sub_group: &mut [Member], site: &Site) {
    let present: Vec<_> = sub_group.iter().map(|member| member.meeting.filter(|_| member.is_at(site))).collect();
    let value_of = |lane: u64| present.get(lane as usize).copied().flatten().map_or(0, |meeting| meeting.value);
    let ballot = (0..present.len() as u64).fold(0, |bits, lane| bits | (value_of(lane) & 1) << lane);
    for (member, meeting) in sub_group.iter_mut().zip(&present) {
        match meeting {
            Some(Meeting { request: Request::Shuffle, from_lane, .. }) => member.resume(value_of(*from_lane)),
            Some(_) => member.resume(ballot),
            None => {}
        }
    }
}

fn check_all_are_at(members: &[Member], first_id: usize, site: &Site, launch: &Launch, group: [u64; 3]) {
    let Some(absent) = members.iter().position(|member| !member.is_at(site)) else { return };
    // SAFETY: a site's place is a C string of the image.
    let place = |site: &Site| unsafe { CStr::from_ptr(site.place) }.to_string_lossy();
    let present = members.iter().filter(|member| member.is_at(site));
    let is_whole_group =
        present.clone().flat_map(|member| member.meeting).any(|at| at.request == Request::GroupBarrier);
    let [width, height, _] = launch.group_count();
    stop(&format!(
        "{}: only {} of the {} work-items of {}work-group {} reach this barrier or group function; the one with the \
         local linear id {} {}",
        place(site),
        present.count(),
        members.len(),
        if is_whole_group { "" } else { "a sub-group of " },
        (group[2] * height + group[1]) * width + group[0],
        first_id + absent,
        members[absent].meeting.map_or("has returned".into(), |other| format!("waits at {}", place(other.site))),
    ))
}
