(** Sums, means and chances, up to the union bound and Markov's inequality. *)

From Coq Require Import Reals List Lra Lia Classical.
From Exactbound Require Import Definitions.
Import ListNotations.
Open Scope R_scope.

(** * Indicators *)

Lemma indicator_cases (E : Prop) : E /\ indicator E = 1 \/ ~ E /\ indicator E = 0.
Proof. unfold indicator. destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.

(** Splits a goal by whether the event of each indicator in it holds. *)
Ltac by_events :=
  repeat match goal with |- context [indicator ?E] => destruct (indicator_cases E) as [[? ->] | [? ->]] end.

(** * Sums *)

Lemma below n i : In i (seq 0 n) <-> (i < n)%nat.
Proof. rewrite in_seq. lia. Qed.

Section Sums.
  Context {A : Type}.
  Implicit Types (xs : list A) (f g : A -> R).

  Lemma sum_le xs f g : (forall x, In x xs -> f x <= g x) -> sum xs f <= sum xs g.
  Proof. induction xs; simpl; intro H; [lra | apply Rplus_le_compat; auto]. Qed.

  Lemma sum_eq xs f g : (forall x, In x xs -> f x = g x) -> sum xs f = sum xs g.
  Proof. induction xs; simpl; intro H; [easy | f_equal; auto]. Qed.

  Lemma sum_plus xs f g : sum xs (fun x => f x + g x) = sum xs f + sum xs g.
  Proof. induction xs; simpl; lra. Qed.

  Lemma sum_scale xs a f : sum xs (fun x => a * f x) = a * sum xs f.
  Proof. induction xs; simpl; [| rewrite IHxs]; ring. Qed.

  Lemma sum_const xs a : sum xs (fun _ => a) = INR (length xs) * a.
  Proof. induction xs; cbn [sum length]; [simpl | rewrite IHxs, S_INR]; ring. Qed.

  Lemma sum_zero xs f : (forall x, In x xs -> f x = 0) -> sum xs f = 0.
  Proof. intro H. rewrite (sum_eq _ _ _ H), sum_const. ring. Qed.

  Lemma sum_nonneg xs f : (forall x, In x xs -> 0 <= f x) -> 0 <= sum xs f.
  Proof. intro. rewrite <- (sum_zero xs (fun _ => 0)) by easy. now apply sum_le. Qed.

  Lemma term_le_sum xs f x : (forall x, In x xs -> 0 <= f x) -> In x xs -> f x <= sum xs f.
  Proof.
    induction xs as [| y xs]; simpl; [easy |]. intros H Hx.
    assert (0 <= f y) by auto. assert (0 <= sum xs f) by (apply sum_nonneg; auto).
    destruct Hx as [-> | Hx]; [lra |]. assert (f x <= sum xs f) by auto. lra.
  Qed.

  Lemma sum_app xs ys f : sum (xs ++ ys) f = sum xs f + sum ys f.
  Proof. induction xs; simpl; lra. Qed.

  Lemma sum_map {B} (h : B -> A) (ys : list B) f : sum (map h ys) f = sum ys (fun y => f (h y)).
  Proof. induction ys; simpl; congruence. Qed.
End Sums.

Lemma total_first n f : total (S n) f = f 0%nat + total n (fun i => f (S i)).
Proof. simpl. now rewrite <- seq_shift, sum_map. Qed.

Lemma total_last n f : total (S n) f = total n f + f n.
Proof. rewrite seq_S, sum_app. simpl. ring. Qed.

Lemma total_indicator f j n : (j < n)%nat -> total n (fun k => f k * indicator (j = k)) = f j.
Proof.
  induction n; intro H; [lia |]. rewrite total_last. by_events.
  - subst. rewrite sum_zero; [ring |]. intros k ?%below. by_events; [lia | ring].
  - rewrite IHn by lia. ring.
Qed.

(** * Means *)

Section Means.
  Context {A : Type} (D : distribution A).

  Lemma expect_eq f g : (forall z, f z = g z) -> expect D f = expect D g.
  Proof. intro H. apply sum_eq. intros. now rewrite H. Qed.

  Lemma expect_plus f g : expect D (fun z => f z + g z) = expect D f + expect D g.
  Proof. unfold expect. rewrite <- sum_plus. apply sum_eq. intros. ring. Qed.

  Lemma expect_scale a f : expect D (fun z => a * f z) = a * expect D f.
  Proof. unfold expect. rewrite <- sum_scale. apply sum_eq. intros. ring. Qed.

  Lemma sample_eq m : forall f g, (forall s, length s = m -> f s = g s) -> expect_sample D m f = expect_sample D m g.
  Proof.
    induction m; simpl; intros f g H; [auto |]. apply expect_eq. intro. apply IHm. intros s <-. now apply H.
  Qed.

  Lemma sample_plus m : forall f g, expect_sample D m (fun s => f s + g s) = expect_sample D m f + expect_sample D m g.
  Proof. induction m; simpl; intros; [easy |]. rewrite <- expect_plus. apply expect_eq. intro. apply IHm. Qed.

  Lemma sample_scale m a : forall f, expect_sample D m (fun s => a * f s) = a * expect_sample D m f.
  Proof. induction m; simpl; intros; [easy |]. rewrite <- expect_scale. apply expect_eq. intro. apply IHm. Qed.

  Hypothesis HD : is_distribution D.

  Lemma expect_const a : expect D (fun _ => a) = a.
  Proof.
    transitivity (a * sum D snd); [| rewrite (proj2 HD); ring]. rewrite <- sum_scale. apply sum_eq. intros. ring.
  Qed.

  Lemma expect_le f g : (forall z, f z <= g z) -> expect D f <= expect D g.
  Proof. intro. apply sum_le. intros. apply Rmult_le_compat_l; [now apply HD | easy]. Qed.

  Lemma sample_const m a : expect_sample D m (fun _ => a) = a.
  Proof. induction m; simpl; [easy |]. now rewrite expect_const. Qed.

  Lemma sample_le m : forall f g, (forall s, length s = m -> f s <= g s) -> expect_sample D m f <= expect_sample D m g.
  Proof.
    induction m; simpl; intros f g H; [auto |]. apply expect_le. intro. apply IHm. intros s <-. now apply H.
  Qed.

  Lemma sample_sum {I} m (xs : list I) f :
    expect_sample D m (fun s => sum xs (fun i => f i s)) = sum xs (fun i => expect_sample D m (f i)).
  Proof. induction xs; simpl; [apply sample_const | now rewrite sample_plus, IHxs]. Qed.

  Lemma sample_swap m f :
    expect_sample D m (fun s => expect D (fun z => f z s)) = expect D (fun z => expect_sample D m (f z)).
  Proof. unfold expect. rewrite sample_sum. apply sum_eq. intros. apply sample_scale. Qed.

  (** * Chances *)

  Implicit Types E F : list A -> Prop.

  Lemma chance_le m E F : (forall s, length s = m -> E s -> F s) -> chance D m E <= chance D m F.
  Proof. intro H. apply sample_le. intros s Hs. specialize (H s Hs). by_events; tauto || lra. Qed.

  Lemma chance_eq m E F : (forall s, length s = m -> E s <-> F s) -> chance D m E = chance D m F.
  Proof. intro H. apply Rle_antisym; apply chance_le; apply H. Qed.

  Lemma chance_never m E : (forall s, length s = m -> ~ E s) -> chance D m E = 0.
  Proof. intro H. rewrite <- (sample_const m 0). apply sample_eq. intros s ?%H. now by_events. Qed.

  Lemma chance_not m E : chance D m (fun s => ~ E s) = 1 - chance D m E.
  Proof.
    enough (chance D m (fun s => ~ E s) + chance D m E = 1) by lra. unfold chance.
    rewrite <- sample_plus, <- (sample_const m 1). apply sample_eq. intros. by_events; tauto || lra.
  Qed.

  Lemma chance_and m E F a b :
    chance D m E >= 1 - a -> chance D m F >= 1 - b -> chance D m (fun s => E s /\ F s) >= 1 - (a + b).
  Proof.
    enough (chance D m E + chance D m F <= chance D m (fun s => E s /\ F s) + 1) by lra.
    unfold chance. rewrite <- (sample_const m 1), <- !sample_plus. apply sample_le. intros. by_events; tauto || lra.
  Qed.

  Lemma chance_weaken m E F a : chance D m E >= a -> (forall s, length s = m -> E s -> F s) -> chance D m F >= a.
  Proof. intros ? ?%chance_le. lra. Qed.

  Lemma chance_always m E : (forall s, length s = m -> E s) -> chance D m E = 1.
  Proof. intro H. rewrite <- (sample_const m 1). apply sample_eq. intros s ?%H. now by_events. Qed.

  Lemma union_bound {I} m (xs : list I) (E : I -> list A -> Prop) level :
    (forall i, In i xs -> chance D m (E i) >= 1 - level i) ->
    chance D m (fun s => forall i, In i xs -> E i s) >= 1 - sum xs level.
  Proof.
    induction xs as [| x xs]; simpl; intro H; [rewrite chance_always by easy; lra |].
    eapply chance_weaken; [apply chance_and; [apply H; now left | apply IHxs; auto] |].
    intros s _ [] i [<- | ?]; auto.
  Qed.

  Lemma markov m f b d :
    (forall s, 0 <= f s) -> 0 < b -> 0 < d -> expect_sample D m f <= b -> chance D m (fun s => f s <= b / d) >= 1 - d.
  Proof.
    intros Hf Hb Hd Hmean. assert (0 < b / d) by now apply Rdiv_lt_0_compat.
    assert (Htail : b / d * chance D m (fun s => ~ f s <= b / d) <= expect_sample D m f).
    { unfold chance. rewrite <- sample_scale. apply sample_le. intros s _. specialize (Hf s). by_events; lra. }
    rewrite chance_not in Htail. assert (b / d * d = b) by (field; lra). nra.
  Qed.
End Means.
