export const TERMS = {
  prise: "Prise is the lowest bid. The taker gets the dog, and the score counts once.",
  garde: "In a garde the taker gets the dog, and the score counts twice.",
  "garde sans":
    "In a garde sans the dog stays unseen and counts for the taker. The score counts four times.",
  "garde contre":
    "In a garde contre the dog stays unseen and counts for the defence. The score counts six times.",
  taker:
    "The taker is the highest bidder, who needs 56, 51, 41 or 36 card points with 0, 1, 2 or 3 oudlers.",
  partner: "The partner holds the card that the taker called, and wins or loses with the taker.",
  attack: "The attack is the taker, with the partner if there is one. The others are the defence.",
  dog: "The dog is the cards dealt aside. After a prise or a garde it is shown, and goes to the taker.",
  discard: "The discard is the cards that the taker set aside. They count for the taker.",
  oudler:
    "The oudlers are the 1 and 21 of trumps and the Excuse. Each that the attack ends with lowers its target.",
  "card points":
    "Oudlers and kings are worth 4.5 card points, queens 3.5, knights 2.5, jacks 1.5 and others 0.5: 91 in all.",
  handful:
    "A handful is many trumps, shown before one's first card. It is worth 20, 30 or 40 to the side that wins.",
  petit: "The petit is the 1 of trumps. The side that takes it in the last trick gets a bonus.",
  slam: "A slam is taking every trick. It is worth 200, or 400 if announced. An announced slam that fails costs 200.",
};
