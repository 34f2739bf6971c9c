(** The Occam's razor bounds (Theorems 4.1 and 4.3): the test set bounds, joined by the union bound. *)

From Coq Require Import Reals List Lra.
From Exactbound Require Import Binomial Definitions Sampling TestSet.
Open Scope R_scope.

(** Claims that can each be made at any level hold together, if a prior shares out the level. *)
Lemma share_level {A} (D : distribution A) m n P d (claim : nat -> R -> list A -> Prop) :
  is_distribution D -> is_prior n P -> 0 <= d ->
  (forall i level, 0 <= level -> chance D m (claim i level) >= 1 - level) ->
  chance D m (fun s => forall i, (i < n)%nat -> claim i (d * P i) s) >= 1 - d.
Proof.
  intros HD [HP Hmass] Hd H. apply Rge_trans with (1 - total n (fun i => d * P i)); [| rewrite sum_scale; nra].
  eapply (chance_weaken D HD); [apply (union_bound D HD m _ (fun i => claim i (d * P i))) |].
  - intros i ?%below. apply H, Rmult_le_pos; auto.
  - intros s _ Hall i ?%below. auto.
Qed.

Lemma occam_upper_holds {X} (D : distribution (example X)) n c P m d :
  is_distribution D -> is_prior n P -> 0 <= d ->
  chance D m (fun s => forall i, (i < n)%nat -> true_error D (c i) <= upper (errors (c i) s) m (d * P i)) >= 1 - d.
Proof.
  intros. apply (share_level D m n P d (fun i level s => true_error D (c i) <= upper (errors (c i) s) m level)); auto.
  intros. now apply upper_holds.
Qed.

Lemma occam_lower_holds {X} (D : distribution (example X)) n c P m d :
  is_distribution D -> is_prior n P -> 0 <= d ->
  chance D m (fun s => forall i, (i < n)%nat -> lower (errors (c i) s) m (d * P i) <= true_error D (c i)) >= 1 - d.
Proof.
  intros. apply (share_level D m n P d (fun i level s => lower (errors (c i) s) m level <= true_error D (c i))); auto.
  intros. now apply lower_holds.
Qed.
