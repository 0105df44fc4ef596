// Values as text, and text as source.
// Names and values agree with POV-Ray 3.7's file of this name.

#ifndef (STRINGS_INC_TEMP)
#declare STRINGS_INC_TEMP = version;
#version 3.5;

// Digits and Decimals are the last two parameters of str().

#macro Str(Value) str(Value, 0, -1) #end

#macro Vstr2D(Value, Digits, Decimals) concat("<", vstr(2, Value, ",", Digits, Decimals), ">") #end
#macro Vstr(Value, Digits, Decimals) concat("<", vstr(3, Value, ",", Digits, Decimals), ">") #end
#macro VStr2D(Value) Vstr2D(Value, 0, -1) #end
#macro VStr(Value) Vstr(Value, 0, -1) #end

#macro CRGBStr(Value, Digits, Decimals)
  #local Visible = <Value.red, Value.green, Value.blue>;
  concat("color rgb <   ", vstr(3, Visible, ", ", Digits, Decimals), ">")
#end

#macro CRGBFTStr(Value, Digits, Decimals)
  concat("color rgbft < ", vstr(5, Value, ", ", Digits, Decimals), ">")
#end

#macro Triangle_Str(A, B, C) concat("triangle {", VStr(A), ",", VStr(B), ",", VStr(C), "}") #end

#macro Smooth_Triangle_Str(A, Normal_A, B, Normal_B, C, Normal_C)
  concat("smooth_triangle {", VStr(A), ",", VStr(Normal_A), ",", VStr(B), ",", VStr(Normal_B), ",",
         VStr(C), ",", VStr(Normal_C), "}")
#end

// Reads a string as scene text, by way of a file in the current folder.
#macro Parse_String(Source_Text_)
  #fopen Parse_String_File_ "parse_string.tmp" write
  #write (Parse_String_File_, Source_Text_)
  #fclose Parse_String_File_
  #include "parse_string.tmp"
#end

#version STRINGS_INC_TEMP;
#end
