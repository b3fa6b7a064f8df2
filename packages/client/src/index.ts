export { type AttentionView, attentionOf, focus, hide, mute, quiet, setBudgets, unmute } from "./attention/attention.ts"
export { Desktop } from "./attention/desktop.ts"
export { distrust, listTrust, trust } from "./attention/trust.ts"
export { Client, type ClientOptions } from "./client.ts"
export { coalesce } from "./coalesce.ts"
export { passingOnly } from "./connection/passing.ts"
export { Uplink } from "./connection/uplink.ts"
export { commitOf, emptyTree, git, gitBytes, repositoryAround, tryGit } from "./git.ts"
export { hasJoined } from "./home/device.ts"
export { Registrations } from "./home/registrations.ts"
export type { TrustLevel } from "./home/trust.ts"
export { adminInvite, backUp, listEveryone, promote, removePerson } from "./identity/admin.ts"
export { devicesOf, leave, removeDevice } from "./identity/devices.ts"
export { joinRelay } from "./identity/join.ts"
export { joinByLink, showJoined, suggestedName } from "./identity/join-by-link.ts"
export { invite, listLinks, revokeLink, useLink } from "./identity/links.ts"
export { reconnect } from "./identity/recovery.ts"
export { sealToAll } from "./identity/sealing.ts"
export { unpair } from "./identity/unpair.ts"
export { loadLazyParts } from "./lazy-parts.ts"
export { withContext } from "./mail/context.ts"
export { type Found, folded, openItems, search, thread } from "./mail/history.ts"
export type { Letter } from "./mail/letter.ts"
export { type Override, type Sent, threadOf } from "./mail/post.ts"
export { receipts, type SentMessage } from "./mail/receipts.ts"
export { send } from "./mail/send.ts"
export { listPeers, type Peer, peerOf } from "./presence/peers.ts"
export type { Session, Status } from "./presence/session.ts"
export { Workspace } from "./presence/workspace.ts"
export { roomAddress } from "./rooms/names.ts"
export {
  acceptInvitation,
  createRoom,
  declineInvitation,
  inviteToRoom,
  leaveRoom,
  listRooms,
  type RoomView,
  removeFromRoom,
} from "./rooms/rooms.ts"
export {
  type ApprovalRequest,
  giveVerdict,
  pendingApprovals,
  requestApproval,
  showApproval,
} from "./sessions/approvals.ts"
export type { Registration } from "./sessions/profile.ts"
export { checkSendRules } from "./sessions/send-rules.ts"
export { watch } from "./sessions/watch.ts"
export type { SliceRequest } from "./slices/build.ts"
export { commitPassages } from "./slices/commits.ts"
export { isIgnored, pathInside, pathRules, projectRoot, realPathOf } from "./slices/file.ts"
export { isCredentialFile, ownHits } from "./slices/secret-shapes.ts"
export { downloadSlice } from "./slices/transfer.ts"
export { keepGlance, overviewOf, statusLine } from "./status/status.ts"
export { showAttention } from "./text/attention.ts"
export { decodeText } from "./text/decode.ts"
export { type Fence, freshFence, GUTTER, harmless, harmlessJson, oneLine } from "./text/fence.ts"
export { showInvitation } from "./text/invitation.ts"
export { bodyOf, headingOf, isOwnWords, showLetter, sliceLine, wordsOf } from "./text/letters.ts"
export { sessionLine, showPeers } from "./text/peers.ts"
export { showKeptOut, showReceipts, showSent } from "./text/results.ts"
export { showRooms, termsOf } from "./text/rooms.ts"
export { sliceText } from "./text/slices.ts"
export { showSource } from "./text/source.ts"
export { showTaken } from "./text/taken.ts"
export { ago, excerptOf, plural, shortened, size } from "./text/words.ts"
export { showDecided, showDecisionHit, showDecisionReach, showReach, showUnanswered } from "./text/work.ts"
export { answer } from "./work/answer.ts"
export { ask } from "./work/ask.ts"
export { decide } from "./work/decide.ts"
export { type DecisionHit, mergeFound, searchDecisions } from "./work/decision-search.ts"
export { handOff } from "./work/handoff.ts"
export { previewCode } from "./work/preview.ts"
export { take } from "./work/take.ts"
export { openHandoffWorktrees } from "./work/taken-worktrees.ts"
