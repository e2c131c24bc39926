//! The pool of nodes that all threads share.
//!
//! Nothing is ever freed while the board size stays the same. A subtree that is no longer wanted
//! goes on a list, and is taken apart one node at a time as new nodes are needed, so dropping a
//! huge tree costs nothing and memory stays flat.

use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard, OnceLock};

use crossbeam_utils::CachePadded;

use super::edges::{Edges, NodeId};
use crate::host::lock;

const SEGMENT: usize = 512;
const FEWEST_NODES: usize = 64;

#[derive(Default)]
pub struct Node<E> {
    pub edges: E,
    /// The nodes below this one.
    pub descendants: usize,
}

/// Keeps two threads' nodes out of one cache line.
type Slot<E> = CachePadded<Mutex<Node<E>>>;

#[derive(Default)]
struct Spare {
    unwanted: Vec<NodeId>,
    ever_used: u32,
}

pub struct Tree<E> {
    segments: Vec<OnceLock<Vec<Slot<E>>>>,
    spare: Mutex<Spare>,
    locations: usize,
    capacity: usize,
}

impl<E: Edges> Tree<E> {
    /// A pool of at most `bytes`, for nodes with this many locations. It takes them as it grows.
    pub fn new(bytes: usize, locations: usize) -> Self {
        let capacity = Self::nodes_in(bytes, locations);
        let segments = (0..=capacity / SEGMENT).map(|_| OnceLock::new()).collect();
        Self { segments, spare: Mutex::default(), locations, capacity }
    }

    fn node_bytes(locations: usize) -> usize {
        size_of::<Slot<E>>() + E::bytes(locations)
    }

    pub fn nodes_in(bytes: usize, locations: usize) -> usize {
        (bytes / Self::node_bytes(locations)).clamp(FEWEST_NODES, u32::MAX as usize / 2)
    }

    /// The memory that it has taken so far.
    pub fn bytes(&self) -> usize {
        lock(&self.spare).ever_used as usize * Self::node_bytes(self.locations)
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> MutexGuard<'_, Node<E>> {
        let index = id.0.get() as usize;
        let fill = || (0..SEGMENT).map(|_| Slot::default()).collect();
        lock(&self.segments[index / SEGMENT].get_or_init(fill)[index % SEGMENT])
    }

    /// A new node, unless the pool is full.
    #[inline(always)]
    pub fn allocate(&self) -> Option<(NodeId, MutexGuard<'_, Node<E>>)> {
        let mut spare = lock(&self.spare);
        let id = match spare.unwanted.pop() {
            Some(id) => id,
            None if (spare.ever_used as usize) < self.capacity => {
                spare.ever_used += 1;
                NodeId(NonZeroU32::new(spare.ever_used)?)
            }
            None => return None,
        };
        let mut node = self.node(id);
        if node.descendants > 0 {
            spare.unwanted.extend(node.edges.links().filter_map(|(_, link)| *link));
        }
        drop(spare);
        node.edges.reset(self.locations);
        node.descendants = 0;
        Some((id, node))
    }

    /// Gives up a node and all below it.
    pub fn discard(&self, id: NodeId) {
        lock(&self.spare).unwanted.push(id);
    }

    /// Gives up the nodes below `id` whose moves have fewer visits than `fewest`, and returns how
    /// many that were. The moves keep their statistics. No simulation may be under way.
    pub fn prune(&self, id: NodeId, fewest: u32, is_cut_short: &mut dyn FnMut() -> bool) -> usize {
        let (mut node, mut freed) = (self.node(id), 0);
        for (visits, link) in node.edges.links() {
            let Some(child) = *link else { continue };
            if visits < fewest {
                freed += 1 + self.node(child).descendants;
                self.discard(child);
                *link = None;
            } else if !is_cut_short() {
                freed += self.prune(child, fewest, is_cut_short);
            }
        }
        node.descendants -= freed;
        freed
    }
}
