//! The pool of nodes that all threads share.
//!
//! Nothing is ever freed while the board size stays the same. A subtree that is no longer wanted
//! goes on a list, and is taken apart one node at a time as new nodes are needed, so dropping a
//! huge tree costs nothing and memory stays flat.

use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::edges::Edges;
use super::tally::Tally;

const SEGMENT: usize = 512;
/// What the allocator adds to each aligned allocation, at most.
const HEAP_OVERHEAD: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(NonZeroU32);

#[derive(Default)]
pub struct Node {
    pub edges: Edges,
    /// The simulations that went through this node.
    pub tally: Tally,
    /// The nodes below this one.
    pub descendants: usize,
}

/// Keeps two threads' nodes out of one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Slot(Mutex<Node>);

#[derive(Default)]
struct Spare {
    unwanted: Vec<NodeId>,
    ever_used: u32,
}

pub struct Tree {
    segments: Vec<OnceLock<Vec<Slot>>>,
    spare: Mutex<Spare>,
    capacity: usize,
}

/// Locks a mutex. A thread's panic is raised again where the thread is joined.
#[inline(always)]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Tree {
    /// A pool of at most `bytes`, for nodes with this many cells. It takes them as it grows.
    pub fn new(bytes: usize, cells: usize) -> Self {
        let node_bytes = size_of::<Slot>() + Edges::bytes(cells) + HEAP_OVERHEAD;
        let capacity = (bytes / node_bytes).clamp(32, u32::MAX as usize / 2);
        let segments = (0..=capacity / SEGMENT).map(|_| OnceLock::new()).collect();
        Self { segments, spare: Mutex::default(), capacity }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline(always)]
    pub fn node(&self, id: NodeId) -> MutexGuard<'_, Node> {
        let index = id.0.get() as usize;
        let fill = || (0..SEGMENT).map(|_| Slot::default()).collect();
        lock(&self.segments[index / SEGMENT].get_or_init(fill)[index % SEGMENT].0)
    }

    /// A node with every move barred, unless the pool is full.
    #[inline(always)]
    pub fn allocate(&self, cells: usize) -> Option<(NodeId, MutexGuard<'_, Node>)> {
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
            spare.unwanted.extend(node.edges.children());
        }
        drop(spare);
        node.edges.reset(cells);
        (node.tally, node.descendants) = (Tally::default(), 0);
        Some((id, node))
    }

    /// Gives up a node and all below it.
    pub fn discard(&self, id: NodeId) {
        lock(&self.spare).unwanted.push(id);
    }
}
